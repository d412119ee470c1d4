"""Draws each kind of plot on a matplotlib figure."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from gpengine import InputError
from sessions.formats.numbers import point, with_limits
from sessions.formats.text_fitting import fitted
from sessions.plots.model import SIGNS, Chart, Forest, HeatMap, Scale, Series
from sessions.plots.text.render import figure_form

WIDTH, HEIGHT, ROW_HEIGHT = 6.0, 3.6, 0.22  # Inches.
MAX_ROWS = 1000
MAX_LEGEND = 100  # More series than this could not be told apart.
LONGEST_NAME = 50
# Okabe and Ito's colours, which the colour-blind can tell apart. The dashes serve in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES, MARKERS = ("-", "--", "-.", ":"), "o^sDv"


class Styles(dict[str, tuple[str, str, str]]):
    """The colour, dash and marker of each label, so that it looks the same in every panel."""

    def __missing__(self, label: str) -> tuple[str, str, str]:
        number = len(self)
        self[label] = (
            COLOURS[number % len(COLOURS)],
            DASHES[number % len(DASHES)],
            MARKERS[number % len(MARKERS)],
        )
        return self[label]


def draw_chart(chart: Chart, figure: Figure) -> None:
    axes, styles = figure.subplots(), Styles()
    handles = draw_on_axes(chart, axes, styles)
    title_lines = fitted(chart.title, 80), fitted(chart.remark, 100)
    axes.set_title("\n".join(filter(None, title_lines)), fontsize=9)
    add_legend(figure, handles)


def draw_on_axes(chart: Chart, axes: Axes, styles: Styles) -> dict[str, Any]:
    """Draw a chart, and return the handles for its legend by their labels."""
    set_scale(axes, axes.xaxis, chart.x)
    set_scale(axes, axes.yaxis, chart.y)
    right = axes
    if chart.right:
        right = axes.twinx()
        right.spines.right.set_visible(True)
        set_scale(right, right.yaxis, chart.right)
    if chart.level is not None:
        axes.axhline(chart.level, color="grey", linewidth=0.8)
    if chart.moment is not None:
        axes.axvline(chart.moment, color="grey", linewidth=0.8, linestyle=":")
    if chart.has_diagonal:
        axes.axline((chart.x.low, chart.x.low), slope=1, color="grey", linewidth=0.8)
    return {
        series.label: _draw_series(
            right if series.on_right else axes, chart, index, series, *styles[series.label]
        )
        for index, series in enumerate(chart.series)
    }


def add_legend(figure: Figure, handles: dict[str, Any]) -> None:
    """Put a legend under the figure, which grows to make room."""
    labels = [fitted(label, LONGEST_NAME) for label in handles]
    if any(labels) and len(labels) <= MAX_LEGEND:
        columns = max(80 // (max(map(len, labels)) + 8), 1)
        figure.set_figheight(figure.get_figheight() + ROW_HEIGHT * (len(labels) // columns))
        figure.legend(list(handles.values()), labels, loc="outside lower center", ncols=columns)


def _draw_series(axes: Axes, chart: Chart, index: int, series: Series, *style: str) -> Any:
    """Draw one series, and return its handle for the legend."""
    colour, dash, marker = style
    count = len(chart.series)
    offset = index - (count - 1) / 2
    if series.style == "bars":
        x = np.add(series.x, offset * 0.8 / count)
        return axes.bar(x, series.y, 0.8 / count, color=colour)
    if series.style == "scatter":
        return axes.plot(series.x, series.y, marker, color=colour, markersize=3, alpha=0.7)[0]
    if series.style == "points" and series.limits:
        x = np.add(series.x, offset * (chart.x.high - chart.x.low) / max(100, 15 * count))
        low, high = np.clip(series.limits, chart.y.low, chart.y.high)
        is_known = (low > chart.y.low) | (high < chart.y.high) | ~np.isnan(series.y)
        axes.vlines(x[is_known], low[is_known], high[is_known], color=colour, linewidth=1)
        for is_cut, end, arrow in (
            (low <= chart.y.low, low, "v"),
            (high >= chart.y.high, high, "^"),
        ):
            cut = is_cut & is_known
            axes.plot(x[cut], end[cut], arrow, color=colour, markersize=4, clip_on=False)
        return axes.plot(x, series.y, marker, color=colour, markersize=4)[0]
    is_steps = series.style == "steps"
    if series.limits:
        step: Any = "post" if is_steps else None
        axes.fill_between(
            series.x, *series.limits, step=step, color=colour, alpha=0.15, linewidth=0
        )
    drawstyle = "steps-post" if is_steps else "default"
    return axes.plot(series.x, series.y, dash, color=colour, drawstyle=drawstyle)[0]


def draw_forest(plot: Forest, figure: Figure) -> None:
    if len(plot.rows) > MAX_ROWS:
        raise InputError(f"a figure has room for {MAX_ROWS:,} rows; choose fewer experiments")
    scale, rows = plot.scale, range(len(plot.rows))
    extra = 1.5 if max(map(len, plot.rows)) > LONGEST_NAME // 2 else 0
    figure.suptitle(fitted(plot.title, 90), fontsize=9)
    figure.set_size_inches(WIDTH + extra, 1 + ROW_HEIGHT * len(plot.rows))
    axes = figure.subplots()
    set_scale(axes, axes.xaxis, scale)
    axes.axvline(1 if scale.log else 0.5, color="grey", linewidth=0.8)
    notes = []
    for row, (interval, finding) in enumerate(plot.rows.values()):
        colour = COLOURS[list(SIGNS).index(finding)] if finding in SIGNS else "dimgrey"
        low, high = max(interval.low, scale.low), min(interval.high, scale.high)
        if interval.estimate is not None or low > scale.low or high < scale.high:
            axes.hlines(row, low, high, color=colour, linewidth=1)
            for is_cut, end, arrow in (
                (interval.low < low, scale.low, "<"),
                (interval.high > high, scale.high, ">"),
            ):
                if is_cut:
                    axes.plot(end, row, arrow, color=colour, markersize=4, clip_on=False)
            axes.plot(interval.estimate or np.nan, row, "o", color=colour, markersize=4)
        note = with_limits(interval, figure_form(scale))
        notes.append(f"{note}, {finding}" if finding in SIGNS else note)
    axes.set_ylim(len(plot.rows) - 0.5, -0.5)
    axes.set_yticks(rows, [fitted(name, LONGEST_NAME) for name in plot.rows])
    beside = axes.secondary_yaxis("right")
    beside.set_yticks(rows, notes)
    for labelled, side in ((axes, "left"), (beside, "right")):
        labelled.tick_params(axis="y", length=0)
        labelled.spines[side].set_visible(False)


def draw_heat_map(plot: HeatMap, figure: Figure) -> None:
    scale = plot.scale
    figure.set_size_inches(
        max(WIDTH, 1.8 + 0.48 * len(plot.columns)), max(2.4, 1 + 0.4 * len(plot.rows))
    )
    axes, values = figure.subplots(), np.full((len(plot.rows), len(plot.columns)), np.nan)
    xs, ys = ({label: n for n, label in enumerate(it)} for it in (plot.columns, plot.rows))
    for (row, column), (interval, finding) in plot.cells.items():
        x, y = xs[column], ys[row]
        values[y, x] = np.nan if interval.estimate is None else max(interval.estimate, scale.low)
        label = point(interval, figure_form(scale)) + SIGNS.get(finding, "")
        axes.text(x, y, label, ha="center", va="center", fontsize=8)
    norm = (LogNorm if scale.log else Normalize)(scale.low, scale.high)
    centres = np.arange(len(plot.columns)), np.arange(len(plot.rows))
    image = axes.pcolormesh(
        *(np.append(along_axis, len(along_axis)) - 0.5 for along_axis in centres),
        values,
        cmap="RdBu",
        norm=norm,
        alpha=0.7,
    )
    axes.set_xticks(centres[0], plot.columns)
    axes.set_yticks(centres[1], plot.rows)
    axes.set(xlabel=plot.x_label.capitalize(), ylabel=plot.y_label.capitalize())
    axes.set_title(fitted(plot.title, 80), fontsize=9)
    bar = figure.colorbar(image)
    set_scale(bar.ax, bar.ax.yaxis, scale)


def set_scale(axes: Axes, axis: Axis, scale: Scale) -> None:
    name = "x" if axis is axes.xaxis else "y"
    label = scale.label[:1].upper() + scale.label[1:]
    axes.set(**{f"{name}scale": "log" if scale.log else "linear", f"{name}label": label})
    axis.set_minor_locator(NullLocator())
    if scale.ticks:
        axis.set_ticks(list(scale.ticks), list(scale.ticks.values()))
    else:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5], integer=scale.whole))
        axis.set_major_formatter(lambda value, _: scale.form(value))
    axes.set(**{f"{name}lim": (scale.low, scale.high)})
