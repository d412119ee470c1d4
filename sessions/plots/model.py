"""Describes plots as data, which both the text and the image renderers draw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gpengine.stats import Interval
from gpengine.stats.verdict import Finding
from sessions.formats.numbers import Format, brief


@dataclass(frozen=True)
class Scale:
    """An axis of a plot: its label, its range, and how its ticks are written."""

    label: str
    low: float
    high: float
    log: bool = False
    form: Format = brief
    ticks: Mapping[float, str] | None = None  # In place of round numbers.
    whole: bool = False  # Whether only whole numbers make sense.

    def place(self, value: float) -> float:
        """Return a value's position along the axis, from 0 at the low end to 1 at the high end."""
        if self.log:
            return -1 if value <= 0 else math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Series:
    """One line, or one set of points or bars, in a chart.

    Values that are absent are NaN. The limits make a band or, for points, error bars.
    """

    label: str
    x: Sequence[float]
    y: Sequence[float]
    limits: tuple[Sequence[float], Sequence[float]] | None = None
    style: Literal["line", "steps", "points", "bars", "scatter"] = "line"
    on_right: bool = False


@dataclass(frozen=True)
class Chart:
    """A plot of series on x and y axes, with an optional second y axis on the right."""

    title: str
    caption: str
    x: Scale
    y: Scale
    series: Sequence[Series]
    right: Scale | None = None
    level: float | None = None  # A horizontal line.
    moment: float | None = None  # A vertical line.
    remark: str = ""
    has_diagonal: bool = False  # The line y = x, for axes with one range.


class JudgedInterval(NamedTuple):
    """A comparison's confidence interval, with its verdict."""

    interval: Interval
    finding: Finding


@dataclass(frozen=True)
class HeatMap:
    """A grid of comparisons, shaded by their estimates."""

    title: str
    caption: str
    scale: Scale  # Of the values. Its middle is where neither side is better.
    x_label: str
    y_label: str
    cells: Mapping[tuple[str, str], JudgedInterval]  # By row and column.
    rows: Sequence[str]
    columns: Sequence[str]


@dataclass(frozen=True)
class Forest:
    """A forest plot: one confidence interval for each candidate, by its name."""

    title: str
    caption: str
    scale: Scale
    rows: Mapping[str, JudgedInterval]


class Box(NamedTuple):
    """Tukey's summary of some values. The whiskers reach 1.5 times the box's length at most."""

    low: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float
    outliers: Sequence[float]


@dataclass(frozen=True)
class BoxPlot:
    """A box for each label, along one axis."""

    title: str
    caption: str
    scale: Scale
    rows: Mapping[str, Box]


@dataclass(frozen=True)
class RankDiagram:
    """A critical-difference diagram: methods along an axis of mean ranks."""

    title: str
    caption: str
    ranks: Mapping[str, float]  # From the best.
    groups: Sequence[tuple[int, int]]  # The first and last place of those that do not differ.


@dataclass(frozen=True)
class Panels:
    """A small plot for each problem, by its label."""

    title: str
    caption: str
    panels: Mapping[str, Chart | BoxPlot]


Plot = Chart | HeatMap | Forest | BoxPlot | RankDiagram | Panels
# A verdict in one character, for where there is no room and may be no colour.
SIGNS = {Finding.BETTER: "+", Finding.WORSE: "-", Finding.EQUIVALENT: "="}
SIGNS_KEY = "Verdicts: + better, - worse, = equivalent."
