"""Draws a chart as text: the legend and the axes, around the series."""

from math import ceil, floor, log10

from rich.text import Text

from sessions.formats.text_fitting import fitted, wrapped
from sessions.plots.model import Chart, Scale
from sessions.plots.text.canvas import Canvas
from sessions.plots.text.marks import Marks

AXIS_LINES = 3
COLUMNS_PER_TICK = 9


def draw_chart(chart: Chart, width: int, height: int) -> list[Text]:
    marks = [Marks(chart, number) for number in range(len(chart.series))]
    rows = max(height - AXIS_LINES, 2)
    above = [*wrapped(Text(chart.remark), width), *_legend(marks, width)][: rows // 2]
    rows -= len(above)
    left, right = (_ticks(scale, rows // 2) if scale else {} for scale in (chart.y, chart.right))
    margin = max(map(len, left.values()), default=-1) + 1
    right_margin = max(map(len, right.values()), default=-1) + 1

    canvas = Canvas(max(width - margin - right_margin, 2), rows)
    marks[0].draw_band(canvas)  # More than one band could not be read.
    _draw_guides(chart, canvas)
    for series in reversed(marks):
        series.draw(canvas)

    right_label = chart.right.label if chart.right else ""
    axis_labels = chart.y.label + right_label.rjust(width - len(chart.y.label))
    left_at = {canvas.row(position): text for position, text in left.items()}
    right_at = {canvas.row(position): text for position, text in right.items()}
    lines = [
        Text.assemble(
            ((f"{left_at[row]}┤" if row in left_at else "│").rjust(margin), "dim"),
            line,
            (f"├{right_at[row]}" if row in right_at else "│" if right else "", "dim"),
        )
        for row, line in enumerate(canvas.lines())
    ]
    return [*above, Text(axis_labels, "dim"), *lines, *x_axis(chart.x, canvas, margin, width)]


def _ticks(scale: Scale, most: int) -> dict[float, str]:
    """Return the labels of the ticks, by their positions from 0 to 1."""
    ticks = scale.ticks
    if ticks is None:
        least = max((scale.high - scale.low) / max(most, 2), scale.whole)
        power = 10.0 ** floor(log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
        multiples = range(ceil(scale.low / step), floor(scale.high / step + 1e-9) + 1)
        ticks = {multiple * step: scale.form(multiple * step) for multiple in multiples}
    return {scale.place(value): text for value, text in ticks.items()}


def _legend(marks: list[Marks], width: int) -> list[Text]:
    lines = [Text()]
    for series_marks in marks:
        if label := series_marks.series.label:
            entry = Text.assemble(
                (series_marks.symbol, series_marks.colour), " ", fitted(label, width - 4), "  "
            )
            if lines[-1].cell_len + entry.cell_len > width:
                lines.append(Text())
            lines[-1] += entry
    return [line for line in lines if line]


def _draw_guides(chart: Chart, canvas: Canvas) -> None:
    if chart.level is not None:
        for column in range(canvas.width):
            canvas.put(column, canvas.row(chart.y.place(chart.level)), "─", "dim")
    if chart.has_diagonal:
        canvas.draw_line([(0, 0), (1, 1)], "dim")
    if chart.moment is not None:
        canvas.fill(canvas.column(chart.x.place(chart.moment)), 0, 1, "┊", "dim")


def x_axis(scale: Scale, canvas: Canvas, margin: int, width: int) -> list[Text]:
    """Draw the axis. Its label goes in the first gap between ticks with room, or at the left."""
    rule, labels = ["─"] * canvas.width, ""
    for place, text in sorted(_ticks(scale, canvas.width // COLUMNS_PER_TICK).items()):
        column = canvas.column(place)
        start = min(margin + column - (len(text) - 1) // 2, width - len(text))
        if start > len(labels) or not labels:
            rule[column], labels = "┬", labels.ljust(start) + text
    name = f" {scale.label} "
    start = max("".join(rule).find("─" * len(name)), 0)
    rule[start : start + len(name)] = name
    return [Text("└".rjust(margin) + "".join(rule), "dim"), Text(labels, "dim")]
