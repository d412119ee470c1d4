"""What a view is given, and what it gives back for the screen to draw."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.text import Text

from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import Measure
from sessions.runner import Progress

NO_EXPERIMENTS = "No experiments yet. Press n to set one up."


@dataclass(frozen=True)
class Choices:
    width: int = 80
    selected: str | None = None
    analysis: Analysis = DEFAULT_ANALYSIS
    generations: tuple[int, ...] = ()  # For the live table. Empty spreads them over the run.
    baseline: str | None = None  # None compares each experiment with its declared baseline.
    measure: Measure = Measure.EFFORT


class Column(NamedTuple):
    heading: str
    width: int
    right: bool = False


class Row(NamedTuple):
    concerned: tuple[str, ...]  # Its experiment, after that experiment's baseline if it is a pair.
    cells: tuple[Text, ...]

    @property
    def experiment(self) -> str:
        return self.concerned[-1]


@dataclass(frozen=True)
class Page:
    caption: Text
    columns: tuple[Column, ...] = ()
    rows: tuple[Row, ...] = ()
    row_height: int = 1
    detail: Text = field(default_factory=Text)


class View(Protocol):
    def __call__(self, progress: Progress, choices: Choices) -> Page: ...


def selection(names: list[str], choices: Choices) -> str:
    return choices.selected if choices.selected in names else names[0]


def fitted(name: str, width: int) -> str:
    """Cut in the middle, because the members of a sweep differ at the end."""
    if cell_len(name) <= width:
        return name
    head = width // 3
    tail = set_cell_size(name[::-1], width - head - 1)[::-1]
    return f"{set_cell_size(name, head)}…{tail}"


def on_two_lines(name: str, width: int) -> str:
    """Broken after a space, a comma or a bracket, where that lets it fit."""
    if cell_len(name) <= width:
        return name
    for place in reversed([match.end() for match in re.finditer(r"[ ,\[]", name)]):
        if cell_len(name[:place]) <= width and cell_len(name[place:]) <= width:
            return f"{name[:place]}\n{name[place:]}"
    return "\n".join(chop_cells(fitted(name, 2 * width - 1), width))


def stacked(top: str, bottom: str = "") -> Text:
    """A cell of two lines: a figure, and under it what qualifies it."""
    return Text.assemble(top, "\n", (bottom, "dim"))


def lines(*parts: str | Text) -> Text:
    return Text("\n").join(Text(part) if isinstance(part, str) else part for part in parts if part)
