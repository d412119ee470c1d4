"""What a view is given, and what it gives back for the screen to draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from sessions import Session
from sessions.analysis.scope import AnalysisScope
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document
from sessions.plots.model import Plot
from sessions.running.progress import Progress
from sessions.wording.sentences import describe_setup

MARGINS = 2


@dataclass(frozen=True)
class ViewOptions:
    width: int = 80 - MARGINS
    height: int = 21
    selected: str | None = None
    run: int = 1
    marked: tuple[str, ...] = ()  # To be plotted beside the selected.
    filter: str = ""
    order: int = 0  # Of the live table, and then of the runs.
    run_order: int = 0
    folded: bool = False  # Whether each sweep is one row of the live table.
    generations: tuple[int, ...] = ()  # For the live table. Empty spreads them over the run.
    analysis: Analysis = DEFAULT_ANALYSIS
    baseline: str | None = None  # None compares each experiment with its declared baseline.
    measure: Measure = DEFAULT_MEASURE


@dataclass(frozen=True)
class ViewState:
    session: Session
    progress: Progress
    choices: ViewOptions

    @cached_property
    def shown(self) -> dict[str, StoredExperiment]:
        """The experiments that have every word of the filter in their name, set-up or note."""
        words = self.choices.filter.casefold().split()
        return {
            name: stored
            for name, stored in self.progress.experiments.items()
            if not words or _mentions(stored, words)
        }

    @property
    def selected(self) -> StoredExperiment:
        return self.shown.get(self.choices.selected or "") or next(iter(self.shown.values()))

    def scope(self, names: Sequence[str]) -> AnalysisScope:
        analysis, measure, baseline = self.choices.analysis, self.choices.measure, self.baseline
        return AnalysisScope(self.session, names, analysis, measure, baseline, self.choices.run)

    @property
    def baseline(self) -> str | None:
        baseline = self.choices.baseline
        return baseline if baseline in self.progress.experiments else None


def _mentions(stored: StoredExperiment, words: list[str]) -> bool:
    text = f"{stored.name} {describe_setup(stored.settings)} {stored.note}".casefold()
    return all(word in text for word in words)


class Column(NamedTuple):
    heading: str
    width: int
    right: bool = False


class Row(NamedTuple):
    concerned: tuple[str, ...]  # Its experiment, after that experiment's baseline if it is a pair.
    run: int = 1


@dataclass(frozen=True)
class Page:
    """Only the rows that are on the screen have their cells worked out."""

    caption: Text
    columns: Sequence[Column] = ()
    rows: int = 0
    chosen: int = 0
    row: Callable[[int], Row] = lambda _: Row(())
    cells: Callable[[int], Sequence[Text]] = lambda _: ()
    row_height: int = 1
    beside: Callable[[int, int], list[Text]] | None = None  # Given the width and height left.
    detail: Text = field(default_factory=Text)
    document: Callable[[], Document] | None = None  # These two are what it exports.
    plot: Callable[[], Plot] | None = None
    is_partial: bool = False  # More of it can be worked out at once.


def name_width(names: Sequence[str], heading: str, most: int) -> int:
    return max(min(max(map(cell_len, [heading, *names])), most), 8)


def stacked(top: str, bottom: str = "") -> Text:
    """A cell of two lines: a figure, and under it what qualifies it."""
    return Text.assemble(top, "\n", (bottom, "dim"))


def lines(*parts: str | Text) -> Text:
    return Text("\n").join(Text(part) if isinstance(part, str) else part for part in parts if part)
