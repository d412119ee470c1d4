"""A chart in characters. Each series has a symbol as well as a colour, which may not show."""

from itertools import groupby
from math import ceil, floor, isfinite, isnan, log, log10

import numpy as np
from rich.text import Text

from sessions.plots.canvas import Canvas
from sessions.plots.model import Chart, Scale, Series
from sessions.text_fitting import fitted, wrapped

COLOURS = ("blue", "yellow", "green", "magenta", "cyan", "red")
SYMBOLS = "●▲■◆×+o*#@"
SYMBOL_SPACING = 14
BAR_TOPS = "▁▂▃▄▅▆▇█"


def draw_chart(chart: Chart, width: int, height: int) -> list[Text]:
    rows = max(height - 3, 2)
    above = [*wrapped(Text(chart.remark), width), *_legend(chart, width)][: rows // 2]
    rows -= len(above)
    left, right = (
        _ticks(each, max(rows // 2, 2)) if each else {} for each in (chart.y, chart.right)
    )
    margin, right_margin = (max(map(len, each.values()), default=-1) + 1 for each in (left, right))
    canvas = Canvas(max(width - margin - right_margin, 2), rows)
    _draw_guides(chart, canvas)
    for index, series in reversed(list(enumerate(chart.series))):
        _draw_series(chart, index, series, canvas)

    left_at, right_at = ({canvas.row(at): text for at, text in it.items()} for it in (left, right))
    lines = [
        Text.assemble(
            (f"{left_at.get(row, ''):>{margin - 1}}{'┤' if row in left_at else '│'}", "dim"),
            line,
            (("├" + right_at[row] if row in right_at else "│") if right else "", "dim"),
        )
        for row, line in enumerate(canvas.lines())
    ]
    names = chart.y.label + (
        chart.right.label.rjust(width - len(chart.y.label)) if chart.right else ""
    )
    return [*above, Text(names, "dim"), *lines, *_x_axis(chart.x, canvas, margin, width)]


def place_on(scale: Scale, value: float) -> float:
    """From 0 at the scale's low end to 1 at its high end."""
    if scale.log:
        return log(value / scale.low) / log(scale.high / scale.low) if value > 0 else -1
    return (value - scale.low) / (scale.high - scale.low)


def _ticks(scale: Scale, most: int) -> dict[float, str]:
    """Labels, by their places."""
    ticks = scale.ticks
    if ticks is None:
        least = max((scale.high - scale.low) / most, scale.whole)
        power = 10.0 ** floor(log10(least))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= least)
        counts = range(ceil(scale.low / step), floor(scale.high / step + 1e-9) + 1)
        ticks = {each * step: scale.form(each * step) for each in counts}
    return {place_on(scale, value): text for value, text in ticks.items()}


def _look(index: int) -> tuple[str, str]:
    return SYMBOLS[index % len(SYMBOLS)], COLOURS[index % len(COLOURS)]


def _legend(chart: Chart, width: int) -> list[Text]:
    lines = [Text()]
    for index, series in enumerate(chart.series):
        if series.label:
            entry = Text.assemble(_look(index), " ", fitted(series.label, width - 4), "  ")
            if lines[-1].cell_len + entry.cell_len > width + 2:
                lines.append(Text())
            lines[-1] += entry
    return [line for line in lines if line]


def _draw_guides(chart: Chart, canvas: Canvas) -> None:
    first = chart.series[0]
    if first.limits and first.style != "points":  # More than one band could not be read.
        places = [place_on(chart.x, x) for x in first.x]
        for column, at in enumerate(np.linspace(0, 1, canvas.width).tolist()):
            if first.style == "steps":
                at = (
                    places[max(int(np.searchsorted(places, at, "right")) - 1, 0)]
                    if at <= places[-1]
                    else at
                )
            ends = (np.interp(at, places, each, right=np.nan) for each in first.limits)
            low, high = (place_on(chart.y, float(each)) for each in ends)
            for row in range(canvas.row(high), canvas.row(low) + 1) if isfinite(high - low) else ():
                canvas.put(column, row, "░", f"dim {COLOURS[0]}")
    if chart.level is not None:
        for column in range(canvas.width):
            canvas.put(column, canvas.row(place_on(chart.y, chart.level)), "─", "dim")
    if chart.moment is not None:
        for row in range(canvas.height):
            canvas.put(canvas.column(place_on(chart.x, chart.moment)), row, "┊", "dim")


def _draw_series(chart: Chart, index: int, series: Series, canvas: Canvas) -> None:
    scale, (symbol, colour) = (
        chart.right if series.on_right and chart.right else chart.y,
        _look(index),
    )
    places = [
        (place_on(chart.x, x), place_on(scale, y)) for x, y in zip(series.x, series.y, strict=True)
    ]
    aside = index - len(chart.series) // 2  # So that points and bars do not hide each other.
    if series.style == "bars":
        _draw_bars(chart, index, places, canvas)
    elif series.style == "points" and series.limits:
        for (x, y), *limits in zip(places, *series.limits, strict=True):
            low, high = (place_on(scale, each) for each in limits)
            column = canvas.column(x) + aside
            if isnan(y) and low <= 0 and high >= 1:
                continue
            for row in range(canvas.row(min(high, 1)), canvas.row(min(low, 1)) + 1):
                canvas.put(column, row, "│", colour)
            if not isnan(y):
                canvas.put(column, canvas.row(min(y, 1)), symbol, colour)
            for is_cut, row, arrow in ((high > 1, 0, "↑"), (low < 0, canvas.height - 1, "↓")):
                if is_cut:
                    canvas.put(column, row, arrow, colour)
    else:
        _draw_curve(chart, index, places, canvas)


def _draw_curve(
    chart: Chart, index: int, places: list[tuple[float, float]], canvas: Canvas
) -> None:
    symbol, colour = _look(index)
    if chart.series[index].style == "steps":
        corners = [(x, y) for (x, _), (_, y) in zip(places[1:], places, strict=False)]
        places = [each for pair in zip(places, corners, strict=False) for each in pair] + places[
            -1:
        ]
    rows: dict[int, int] = {}
    for is_drawn, run in groupby(places, lambda place: isfinite(place[1])):
        rows |= dict(canvas.draw_line(list(run), colour) if is_drawn else ())
    for column in (
        list(rows)[-1 - min(3 * index, len(rows) - 1) :: -SYMBOL_SPACING]
        if len(chart.series) > 1
        else ()
    ):
        canvas.put(column, rows[column], symbol, colour)


def _draw_bars(chart: Chart, index: int, places: list[tuple[float, float]], canvas: Canvas) -> None:
    symbol, colour = _look(index)
    slot = canvas.width / (chart.x.high - chart.x.low)
    thickness = max(int(0.8 * slot / len(chart.series)), 1)
    for x, y in sorted(places, key=lambda place: place[1]):
        start = canvas.column(x) + round((index - len(chart.series) / 2) * thickness)
        whole, eighths = divmod(max(round(8 * y * canvas.height), 1) - 1, 8)
        for column in range(start, start + thickness):
            for up in range(whole + 1):
                canvas.put(
                    column, canvas.height - 1 - up, BAR_TOPS[eighths if up == whole else -1], colour
                )
        if len(chart.series) > 1:
            canvas.put(start + thickness // 2, canvas.height - 2 - whole, symbol, colour)


def _x_axis(scale: Scale, canvas: Canvas, margin: int, width: int) -> list[Text]:
    rule, labels = ["─"] * canvas.width, ""
    for place, text in sorted(_ticks(scale, max(canvas.width // 9, 2)).items()):
        column = canvas.column(place)
        start = min(margin + column - (len(text) - 1) // 2, width - len(text))
        if start > len(labels) or not labels:
            rule[column], labels = "┬", labels.ljust(start) + text
    title = f" {scale.label} "
    free = "".join(rule).find("─" * len(title))
    rule[max(free, 0) : max(free, 0) + len(title)] = title
    return [Text("└".rjust(margin) + "".join(rule), "dim"), Text(labels, "dim")]
