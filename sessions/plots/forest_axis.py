"""Draws the axis and the confidence intervals of a forest plot, as rows of text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, log

from gpengine.stats import Interval

# An axis runs from 1/reach to reach. Anything beyond the widest is drawn as an arrow.
REACHES = (1.25, 2, 4, 10, 100)
MARGIN = 2


@dataclass(frozen=True)
class Axis:
    """A log axis for ratios or, with no reach, a plain one from 0 to 1 for chances."""

    width: int
    reach: float | None = None

    @classmethod
    def around(cls, ratios: Iterable[Interval], width: int) -> Axis:
        """Return a log axis that is wide enough for most of these intervals."""
        limits = [limit for ratio in ratios for limit in (ratio.low, ratio.high) if 0 < limit < inf]
        # The typical limit sets the scale, so that one wild interval does not flatten the rest.
        distances = sorted(max(limit, 1 / limit) for limit in limits) or [2]
        needed = distances[len(distances) * 3 // 4]
        return cls(width, next((reach for reach in REACHES if reach >= needed), REACHES[-1]))

    def labels(self) -> str:
        """Return a row with the labels of the ticks."""
        ticks = [1 / self.reach, 1, self.reach] if self.reach else [0, 0.5, 1]
        if self.reach == 4 and self.width >= 25:
            ticks += [0.5, 2]
        line = [" "] * self.width
        for tick in ticks:
            label = f"{tick:g}"
            start = self._column(tick) - (len(label) - 1) // 2
            line[start : start + len(label)] = label
        return "".join(line)

    def draw(self, interval: Interval) -> str:
        """Return a row with the interval as a line, and its estimate as a dot."""
        line = [" "] * self.width
        centre, last = self._column(1 if self.reach else 0.5), self._last_column
        line[centre] = "│"
        if interval.estimate is None and interval.low == 0 and interval.high in (1, inf):
            return "".join(line)
        low, high = self._column(interval.low), self._column(interval.high)
        line[low : high + 1] = "─" * (high + 1 - low)
        even = 1 if self.reach else 0.5
        if low <= centre <= high:
            line[centre] = "┼" if even in interval else "├" if interval.low > even else "┤"
        if interval.estimate is not None:
            line[self._column(interval.estimate)] = "●"
        for column, arrow in ((0, "◂"), (last, "▸")):
            if column in (low, high):
                line[column] = arrow
        return "".join(line)

    def scatter(self, values: Iterable[float]) -> str:
        """Return a row with a dot for each value, or a digit where several fall in one column."""
        counts = Counter(map(self._column, values))
        line = [" "] * self.width
        line[self._last_column // 2] = "│"
        for column, count in counts.items():
            line[column] = "●" if count == 1 else str(count) if count < 10 else "#"
        return "".join(line)

    @property
    def _last_column(self) -> int:
        return (self.width - 1) // 2 * 2

    def _column(self, value: float) -> int:
        """The first and last columns are kept for what is off the scale."""
        if self.reach is None:
            offset = 2 * value - 1
        else:
            offset = log(value) / log(self.reach) if value > 0 else -inf
        half = self._last_column // 2
        if abs(offset) > 1 + 1e-9:
            return 0 if offset < 0 else self._last_column
        return half + round(offset * (half - MARGIN))
