"""Any plot in characters, to fit a given room."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from gpengine.stats.verdict import Finding
from sessions.formats.numbers import ABSENT, Format, percentage, point, ratio, with_limits
from sessions.formats.text_fitting import fitted
from sessions.plots.forest_axis import Axis
from sessions.plots.model import SIGNS, SIGNS_KEY, Forest, HeatMap, JudgedInterval, Plot, Scale
from sessions.plots.text.chart import draw_chart

COLOURS = {Finding.BETTER: "green", Finding.WORSE: "red"}
SHADES = " ░▒▓█"
LEAST_CELL = 6


def as_text(plot: Plot, width: int, height: int) -> list[Text]:
    if isinstance(plot, Forest):
        return _forest(plot, width)
    if isinstance(plot, HeatMap):
        return _heat_map(plot, width, height)
    return draw_chart(plot, width, height)


def figure_form(scale: Scale) -> Format:
    return ratio if scale.log else percentage


def _forest(plot: Forest, width: int) -> list[Text]:
    figures = [with_limits(each.interval, figure_form(plot.scale)) for each in plot.rows.values()]
    names, numbers = min(max(map(cell_len, plot.rows)), width // 3), max(map(len, figures))
    axis = Axis(max(width - names - numbers - len(Finding.INCONCLUSIVE) - 3, 11))
    if plot.scale.log:
        axis = Axis.around((each.interval for each in plot.rows.values()), axis.width)
    return [Text(" " * (names + numbers + 2) + axis.labels(), "dim")] + [
        Text.assemble(
            set_cell_size(fitted(name, names), names),
            f" {figure:>{numbers}} ",
            (f"{axis.draw(interval)} {finding}", COLOURS.get(finding, "")),
        )
        for (name, (interval, finding)), figure in zip(plot.rows.items(), figures, strict=True)
    ]


def _heat_map(plot: HeatMap, width: int, height: int) -> list[Text]:
    """Under each figure is a shade, which deepens as it leaves the middle of the scale."""
    margin = min(max(map(cell_len, [plot.y_label, *plot.rows])), width // 4) + 1
    cell = min(max((width - margin) // len(plot.columns), LEAST_CELL), 4 * LEAST_CELL)
    columns, rows = plot.columns[: (width - margin) // cell], plot.rows[: (height - 4) // 2]
    shade_lines = min((height - 4) // max(len(rows), 1) - 1, max(cell // 6, 1))

    def line(label: str, cells: list[Text]) -> Text:
        for each in cells:
            each.align("center", cell)
        return Text(set_cell_size(fitted(label, margin - 1), margin), "dim") + Text().join(cells)

    lines = [Text(" " * margin + plot.x_label, "dim")]
    lines.append(line(plot.y_label, [Text(fitted(each, cell - 1), "not dim") for each in columns]))
    for row in rows:
        judged = [plot.cells.get((row, column)) for column in columns]
        shades = line("", [_shade(each, plot.scale, cell - 1) for each in judged])
        lines.append(line(row, [_figure(each, plot.scale) for each in judged]))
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
