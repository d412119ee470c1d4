"""Renders any plot as lines of text, to fit a given width and height."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from gpengine.stats.verdict import Finding
from sessions.formats.numbers import ABSENT, Format, percentage, point, ratio, with_limits
from sessions.formats.text_fitting import fitted
from sessions.plots.forest_axis import Axis
from sessions.plots.model import (
    SIGNS,
    SIGNS_KEY,
    BoxPlot,
    Forest,
    HeatMap,
    JudgedInterval,
    Panels,
    Plot,
    RankDiagram,
    Scale,
)
from sessions.plots.text.chart import draw_chart
from sessions.plots.text.studies import draw_box_plot, draw_panels, draw_rank_diagram

COLOURS = {Finding.BETTER: "green", Finding.WORSE: "red"}
SHADES = " ░▒▓█"
MIN_CELL = 6


def as_text(plot: Plot, width: int, height: int) -> list[Text]:
    if isinstance(plot, Forest):
        return _forest(plot, width)
    if isinstance(plot, HeatMap):
        return _heat_map(plot, width, height)
    if isinstance(plot, BoxPlot):
        return draw_box_plot(plot, width, height)
    if isinstance(plot, RankDiagram):
        return draw_rank_diagram(plot, width)
    if isinstance(plot, Panels):
        return draw_panels(plot, width, height)
    return draw_chart(plot, width, height)


def figure_form(scale: Scale) -> Format:
    """Return how to format the scale's values: as ratios on a log scale, or else as percentages."""
    return ratio if scale.log else percentage


def _forest(plot: Forest, width: int) -> list[Text]:
    figures = [with_limits(row.interval, figure_form(plot.scale)) for row in plot.rows.values()]
    name_width = min(max(map(cell_len, plot.rows)), width // 3)
    figure_width = max(map(len, figures))
    axis = Axis(max(width - name_width - figure_width - len(Finding.INCONCLUSIVE) - 3, 11))
    if plot.scale.log:
        axis = Axis.around((row.interval for row in plot.rows.values()), axis.width)
    lines = [Text(" " * (name_width + figure_width + 2) + axis.labels(), "dim")]
    for (name, (interval, finding)), figure in zip(plot.rows.items(), figures, strict=True):
        label = set_cell_size(fitted(name, name_width), name_width)
        drawing = f"{axis.draw(interval)} {finding}", COLOURS.get(finding, "")
        lines.append(Text.assemble(label, f" {figure:>{figure_width}} ", drawing))
    return lines


def _heat_map(plot: HeatMap, width: int, height: int) -> list[Text]:
    """Under each figure is a shade, which deepens as it leaves the middle of the scale."""
    margin = min(max(map(cell_len, [plot.y_label, *plot.rows])), width // 4) + 1
    cell_width = min(max((width - margin) // len(plot.columns), MIN_CELL), 4 * MIN_CELL)
    columns, rows = plot.columns[: (width - margin) // cell_width], plot.rows[: (height - 4) // 2]
    shade_lines = min((height - 4) // max(len(rows), 1) - 1, max(cell_width // 6, 1))

    def line(label: str, cells: list[Text]) -> Text:
        for cell in cells:
            cell.align("center", cell_width)
        return Text(set_cell_size(fitted(label, margin - 1), margin), "dim") + Text().join(cells)

    lines = [Text(" " * margin + plot.x_label, "dim")]
    lines.append(
        line(plot.y_label, [Text(fitted(column, cell_width - 1), "not dim") for column in columns])
    )
    for row in rows:
        judged = [plot.cells.get((row, column)) for column in columns]
        shades = line("", [_shade(cell, plot.scale, cell_width - 1) for cell in judged])
        lines.append(line(row, [_figure(cell, plot.scale) for cell in judged]))
        lines += [shades] * shade_lines
    hidden = len(plot.rows) * len(plot.columns) - len(rows) * len(columns)
    more = f" No room for {hidden} cells." if hidden else ""
    return [*lines, Text(), Text(SIGNS_KEY + more, "dim")]


def _figure(judged: JudgedInterval | None, scale: Scale) -> Text:
    if judged is None:
        return Text(ABSENT)
    text = point(judged.interval, figure_form(scale)) + SIGNS.get(judged.finding, "")
    return Text(text, "not dim bold" if judged.finding in SIGNS else "not dim")


def _shade(judged: JudgedInterval | None, scale: Scale, width: int) -> Text:
    if judged is None or judged.interval.estimate is None:
        return Text()
    lean = 2 * scale.place(judged.interval.estimate) - 1
    shade = SHADES[min(1 + int(abs(lean) * (len(SHADES) - 1)), len(SHADES) - 1)]
    return Text(shade * width, f"not dim {'green' if lean > 0 else 'red'}")
