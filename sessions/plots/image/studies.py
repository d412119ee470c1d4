"""Draws box plots, panels and critical-difference diagrams on a matplotlib figure."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gpengine.errors import InputError
from sessions.formats.text_fitting import fitted
from sessions.plots.image.marks import (
    COLOURS,
    LONGEST_NAME,
    MAX_ROWS,
    ROW_HEIGHT,
    WIDTH,
    Styles,
    add_legend,
    draw_on_axes,
    set_scale,
)
from sessions.plots.model import BoxPlot, Panels, RankDiagram

PANEL_WIDTH, PANEL_HEIGHT = 2.4, 1.8  # Inches.


def draw_box_plot(plot: BoxPlot, figure: Figure) -> None:
    figure.set_size_inches(WIDTH, 1 + 1.5 * ROW_HEIGHT * len(plot.rows))
    _draw_boxes(plot, figure.subplots(), LONGEST_NAME)


def draw_panels(plot: Panels, figure: Figure) -> None:
    panels = plot.panels
    columns = min(len(panels), 3 if len(panels) <= 15 else 5)
    rows = ceil(len(panels) / columns)
    most_boxes = max(len(it.rows) if isinstance(it, BoxPlot) else 0 for it in panels.values())
    height = 0.8 + ROW_HEIGHT * most_boxes if most_boxes else PANEL_HEIGHT
    figure.set_size_inches(
        max(WIDTH, (PANEL_WIDTH + 0.5 * bool(most_boxes)) * columns), height * rows
    )
    styles, handles = Styles(), dict[str, Any]()
    for number, (label, panel) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(rows, columns, number)
        if isinstance(panel, BoxPlot):
            _draw_boxes(panel, axes, 20)
        else:
            handles |= draw_on_axes(panel, axes, styles)
        if isinstance(locator := axes.xaxis.get_major_locator(), MaxNLocator):
            locator.set_params(nbins=3)
        axes.set_title(fitted(label, 30), fontsize=9)
    add_legend(figure, handles)


def draw_rank_diagram(plot: RankDiagram, figure: Figure) -> None:
    """Names stand left and right of the axis, under the bars, as in Demšar's diagrams."""
    names, ranks, count = list(plot.ranks), list(plot.ranks.values()), len(plot.ranks)
    on_left, bars = ceil(count / 2), 0.5 * len(plot.groups) + 0.4
    longest = max(len(fitted(name, LONGEST_NAME)) for name in names)
    figure.set_size_inches(max(WIDTH, 4.2 + 0.14 * longest), 0.7 + ROW_HEIGHT * (on_left + bars))
    axes = figure.subplots()
    axes.set(xlim=(1, count), ylim=(on_left + bars, 0), yticks=[], xlabel=plot.title)
    axes.xaxis.set(
        major_locator=MaxNLocator(12, integer=True), ticks_position="top", label_position="top"
    )
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines.top.set_visible(True)
    for place, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        is_left = place < on_left
        y, edge = bars + 0.5 + (place if is_left else count - 1 - place), 1 if is_left else count
        axes.plot([rank, rank, edge], [0, y, y], color="black", linewidth=0.7, clip_on=False)
        name = fitted(name, LONGEST_NAME)
        axes.annotate(
            f"{name} ({rank:.2f})",
            (edge, y),
            (-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            annotation_clip=False,
        )
    for number, (first, last) in enumerate(plot.groups, start=1):
        ends, heights = [ranks[first], ranks[last]], [0.5 * number] * 2
        axes.plot(
            ends, heights, color=COLOURS[0], linewidth=3, marker="s", markersize=2, clip_on=False
        )


def _draw_boxes(plot: BoxPlot, axes: Axes, longest_name: int) -> None:
    if len(plot.rows) > MAX_ROWS:
        raise InputError(f"a figure has room for {MAX_ROWS:,} rows; choose fewer experiments")
    scale, boxes = plot.scale, []
    for name, box in plot.rows.items():
        ends = np.clip(box[:5], scale.low, scale.high)
        summary = dict(zip(("whislo", "q1", "med", "q3", "whishi"), ends, strict=True))
        fliers = [value for value in box.outliers if scale.low <= value <= scale.high]
        boxes.append(summary | {"fliers": fliers, "label": fitted(name, longest_name)})
    axes.bxp(
        boxes,
        orientation="horizontal",
        widths=0.6,
        medianprops={"color": COLOURS[1]},
        flierprops={"markersize": 2},
    )
    for row, box in enumerate(plot.rows.values(), start=1):
        values = [box.low, box.high, *box.outliers]
        for is_cut, end, arrow in (
            (min(values) < scale.low, scale.low, "<"),
            (max(values) > scale.high, scale.high, ">"),
        ):
            if is_cut:
                axes.plot(end, row, arrow, color="black", markersize=3, clip_on=False)
    set_scale(axes, axes.xaxis, scale)
    axes.set_ylim(len(boxes) + 0.5, 0.5)
    axes.tick_params(axis="y", length=0)
