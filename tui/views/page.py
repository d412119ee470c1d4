"""The input of a view (`ViewState`), its output (`Page`), and helpers for building pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from sessions import Session
from sessions.analysis.comparison import ExperimentComparison
from sessions.analysis.scope import AnalysisScope
from sessions.experiments.descriptions import describe_setup
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document
from sessions.plots.model import Plot
from sessions.running.progress import Progress

MARGINS = 2


@dataclass(frozen=True)
class ViewOptions:
    """The size of the page, and what the user has selected or set for the views."""

    width: int = 80 - MARGINS
    height: int = 21
    selected: str | None = None  # The name of the selected experiment.
    run: int = 1  # The number of the selected run.
    kept: tuple[str, ...] = ()  # The experiments to plot beside the selected one.
    filter: str = ""
    live_order: int = 0  # An index into `live.ORDERS`.
    run_order: int = 0  # An index into `runs.ORDERS`.
    shows_errors: bool | None = None  # In the live table, in place of success. None is as suits.
    pool_sweeps: bool = False  # Whether each sweep is one row of the live table.
    generations: tuple[int, ...] = ()  # For the live table. Empty spreads them over the run.
    analysis: Analysis = DEFAULT_ANALYSIS
    baseline: str | None = None  # None compares each experiment with its declared baseline.
    measure: Measure = DEFAULT_MEASURE


@dataclass(frozen=True)
class ViewState:
    """All that a page is computed from: the session, a snapshot of progress, and the options."""

    session: Session
    progress: Progress
    options: ViewOptions

    @cached_property
    def shown(self) -> dict[str, StoredExperiment]:
        """The experiments that have every word of the filter in their name, set-up or note."""
        words = self.options.filter.casefold().split()
        return {
            name: stored
            for name, stored in self.progress.experiments.items()
            if not words or _mentions(stored, words)
        }

    @property
    def selected(self) -> StoredExperiment:
        """The selected experiment, or the first one shown if that is hidden or gone."""
        return self.shown.get(self.options.selected or "") or next(iter(self.shown.values()))

    def scope(self, names: Sequence[str]) -> AnalysisScope:
        """The named experiments with the current analysis options, for a plot or a report."""
        analysis, measure, baseline = self.options.analysis, self.options.measure, self.baseline
        return AnalysisScope(self.session, names, analysis, measure, baseline)

    @property
    def baseline(self) -> str | None:
        """The baseline that the user set for all comparisons, if that experiment still exists."""
        baseline = self.options.baseline
        return baseline if baseline in self.progress.experiments else None


def _mentions(stored: StoredExperiment, words: list[str]) -> bool:
    text = f"{stored.name} {describe_setup(stored.settings)} {stored.note}".casefold()
    return all(word in text for word in words)


class Column(NamedTuple):
    """A column of a page's table."""

    heading: str
    width: int
    right: bool = False  # Whether it is aligned to the right.


class Row(NamedTuple):
    """What a row of a page's table stands for, and so what an action on it applies to."""

    names: tuple[str, ...]  # One experiment, or a baseline and then its candidate.
    run: int = 1


@dataclass(frozen=True)
class Page:
    """What a pane shows: a caption, a table with perhaps a plot beside it, and a detail below.

    Rows are given as functions of their index, so that only the visible ones are computed.
    """

    caption: Text
    columns: Sequence[Column] = ()
    rows: int = 0  # How many there are.
    selected_index: int = 0
    row_at: Callable[[int], Row] = lambda _: Row(())
    cells: Callable[[int], Sequence[Text]] = lambda _: ()
    row_height: int = 1
    side_plot: Callable[[int, int], list[Text]] | None = None  # Takes the free width and height.
    detail: Text = field(default_factory=Text)  # About the selected row.
    document: Callable[[], Document] | None = None  # The table to export.
    plot: Callable[[], Plot] | None = None  # The figure to export.
    comparison: ExperimentComparison | None = None  # For Enter, if its family is not the usual one.
    is_partial: bool = False  # Whether data is still being read, so that it needs another redraw.


def name_width(names: Sequence[str], heading: str, most: int) -> int:
    """The width for a column of names: that of the longest, up to `most`, but at least 8."""
    longest = max(map(cell_len, [heading, *names]))
    return max(min(longest, most), 8)


def stacked(top: str, bottom: str = "") -> Text:
    """A cell of two lines: a number, and under it a dim note such as its confidence interval."""
    return Text.assemble(top, "\n", (bottom, "dim"))


def lines(*parts: str | Text) -> Text:
    """Join the parts that are not empty, one to a line."""
    return Text("\n").join(Text(part) if isinstance(part, str) else part for part in parts if part)
