"""Draws box plots, panels and critical-difference diagrams as text."""

from itertools import batched, zip_longest

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from sessions.formats.text_fitting import fitted
from sessions.plots.model import BoxPlot, Panels, RankDiagram, Scale
from sessions.plots.text.canvas import Canvas
from sessions.plots.text.chart import draw_chart, x_axis

MIN_PANEL_WIDTH, MIN_PANEL_HEIGHT = 38, 11


def draw_box_plot(plot: BoxPlot, width: int, height: int) -> list[Text]:
    rows = list(plot.rows.items())[: max(height - 2 - (len(plot.rows) > height - 2), 1)]
    margin = min(max(map(cell_len, plot.rows)), width // 3) + 1
    lines, canvas = [], Canvas(max(width - margin - 1, 2), 1)
    for name, box in rows:
        low, lower, median, upper, high = (canvas.column(plot.scale.place(it)) for it in box[:5])
        cells = [" "] * canvas.width
        for value in box.outliers:
            place = plot.scale.place(value)
            cells[canvas.column(place)] = "◂" if place < 0 else "▸" if place > 1 else "·"
        cells[low : high + 1] = "─" * (high + 1 - low)
        cells[lower : upper + 1] = "▒" * (upper + 1 - lower)
        cells[median] = "█"
        label = set_cell_size(fitted(name, margin - 1), margin - 1)
        lines.append(Text.assemble(label, ("│", "dim"), ("".join(cells), "blue")))
    hidden = len(plot.rows) - len(rows)
    more = [Text(f"No room for {hidden:,} more.", "dim")] if hidden else []
    return [*lines, *x_axis(plot.scale, canvas, margin, width), *more]


def draw_rank_diagram(plot: RankDiagram, width: int) -> list[Text]:
    """A row for each method, with a dot at its mean rank. The bars run down the right."""
    margin = min(max(map(cell_len, plot.ranks)), width // 3) + len(" 10.00 ")
    scale = Scale(plot.title, 1, len(plot.ranks), whole=True)
    canvas = Canvas(max(width - margin - len(plot.groups) - 2, 2), 1)
    lines = []
    for place, (name, rank) in enumerate(plot.ranks.items()):
        label = set_cell_size(fitted(name, margin - 7), margin - 7)
        dots = ("·" * canvas.column(scale.place(rank)), "dim"), "●"
        bars = "".join(_bar_at(place, *group) for group in plot.groups)
        line = Text.assemble(label, f" {rank:5.2f}", ("│", "dim"), *dots)
        lines.append(
            line + Text.assemble(" " * (margin + canvas.width + 1 - line.cell_len), (bars, "blue"))
        )
    return [*lines, *x_axis(scale, canvas, margin, width)]


def draw_panels(plot: Panels, width: int, height: int) -> list[Text]:
    """Tile as many of the panels as fit."""
    first = next(iter(plot.panels.values()))
    least_height = len(first.rows) + 3 if isinstance(first, BoxPlot) else MIN_PANEL_HEIGHT
    columns = min(max(width // MIN_PANEL_WIDTH, 1), len(plot.panels))
    rows = list(batched(plot.panels.items(), columns, strict=False))[
        : max((height - 1) // least_height, 1)
    ]
    each_width, each_height = width // columns - 1, (height - 1) // len(rows) - 1
    lines = []
    for row in rows:
        tiles = []
        for label, panel in row:
            size = each_width, each_height
            drawn = (
                draw_box_plot(panel, *size)
                if isinstance(panel, BoxPlot)
                else draw_chart(panel, *size)
            )
            tiles.append([Text(fitted(label, each_width), "bold"), *drawn])
        for parts in zip_longest(*tiles):
            padded = [part or Text() for part in parts]
            for part in padded:
                part.align("left", each_width)
            lines.append(Text(" ").join(padded))
    hidden = len(plot.panels) - sum(map(len, rows))
    return [
        *lines,
        Text(f"No room for {hidden:,} more problems; a figure has all." if hidden else "", "dim"),
    ]


def _bar_at(place: int, first: int, last: int) -> str:
    return "┐" if place == first else "┘" if place == last else "│" if first < place < last else " "
