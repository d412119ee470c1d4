"""Draws a chart's series as text. Each has a symbol as well as a colour, which may not show."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import isfinite, isnan
from typing import NamedTuple

import numpy as np

from sessions.plots.model import Chart, Scale, Series
from sessions.plots.text.canvas import Canvas, Point

COLOURS = ("blue", "yellow", "green", "magenta", "cyan", "red")
SYMBOLS = "●▲■◆×+o*#@"
SYMBOL_SPACING = 14
BAR_TOPS = "▁▂▃▄▅▆▇█"


class Marks(NamedTuple):
    """Draws the series of a chart that has the given index."""

    chart: Chart
    number: int

    @property
    def series(self) -> Series:
        return self.chart.series[self.number]

    @property
    def symbol(self) -> str:
        return SYMBOLS[self.number % len(SYMBOLS)]

    @property
    def colour(self) -> str:
        return COLOURS[self.number % len(COLOURS)]

    @property
    def scale(self) -> Scale:
        return self.chart.right if self.series.on_right and self.chart.right else self.chart.y

    def canvas_points(self, values: Sequence[float]) -> list[Point]:
        """Return the canvas points for these y values, with the corners if the style is steps."""
        pairs = zip(self.series.x, values, strict=True)
        points = [(self.chart.x.place(x), self.scale.place(y)) for x, y in pairs]
        if self.series.style != "steps":
            return points
        steps = []
        for (x, y), (next_x, _) in pairwise(points):
            steps += [(x, y), (next_x, y)]
        return steps + points[-1:]

    def draw(self, canvas: Canvas) -> None:
        by_style = {
            "bars": self._draw_bars,
            "points": self._draw_points,
            "scatter": self._draw_scatter,
        }
        by_style.get(self.series.style, self._draw_curve)(canvas)

    def draw_band(self, canvas: Canvas) -> None:
        """Shade the confidence band, if the series has one."""
        if not self.series.limits or self.series.style == "points":
            return
        columns = np.linspace(0, 1, canvas.width)
        edges = (np.transpose(self.canvas_points(limit)) for limit in self.series.limits)
        lows, highs = (np.interp(columns, x, y, right=np.nan).tolist() for x, y in edges)
        for column, (low, high) in enumerate(zip(lows, highs, strict=True)):
            if isfinite(high - low):
                canvas.fill(column, low, high, "░", f"dim {self.colour}")

    def _draw_curve(self, canvas: Canvas) -> None:
        rows: dict[int, int] = {}
        points = self.canvas_points(self.series.y)
        for is_known, run in groupby(points, lambda point: isfinite(point[1])):
            if is_known:
                rows |= dict(canvas.draw_line(list(run), self.colour))
        if len(self.chart.series) > 1:
            from_the_end = min(3 * self.number, len(rows) - 1)  # So that symbols are staggered.
            for column in list(rows)[-1 - from_the_end :: -SYMBOL_SPACING]:
                canvas.put(column, rows[column], self.symbol, self.colour)

    def _draw_points(self, canvas: Canvas) -> None:
        offset = self.number - len(self.chart.series) // 2  # So that they do not hide each other.
        values = (self.series.y, *(self.series.limits or ()))
        for (x, y), (_, low), (_, high) in zip(*map(self.canvas_points, values), strict=True):
            if isnan(y) and low <= 0 and high >= 1:
                continue
            column = canvas.column(x) + offset
            canvas.fill(column, low, high, "│", self.colour)
            for is_drawn, at, sign in (
                (high > 1, 1, "↑"),
                (low < 0, 0, "↓"),
                (0 <= y <= 1, y, self.symbol),
            ):
                if is_drawn:
                    canvas.put(column, canvas.row(at), sign, self.colour)

    def _draw_scatter(self, canvas: Canvas) -> None:
        for x, y in self.canvas_points(self.series.y):
            if 0 <= x <= 1 and 0 <= y <= 1:
                canvas.put(canvas.column(x), canvas.row(y), self.symbol, self.colour)

    def _draw_bars(self, canvas: Canvas) -> None:
        count, slot = len(self.chart.series), canvas.width / (self.chart.x.high - self.chart.x.low)
        thickness = max(int(0.8 * slot / count), 1)
        for x, y in sorted(self.canvas_points(self.series.y), key=lambda point: point[1]):
            start = canvas.column(x) + round((self.number - count / 2) * thickness)
            whole, eighths = divmod(max(round(8 * y * canvas.height), 1) - 1, 8)
            top = canvas.height - 1 - whole
            for column in range(start, start + thickness):
                for row in range(top, canvas.height):
                    canvas.put(column, row, BAR_TOPS[eighths if row == top else -1], self.colour)
            if count > 1:
                canvas.put(start + thickness // 2, top - 1, self.symbol, self.colour)
