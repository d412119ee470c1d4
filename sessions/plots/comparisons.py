"""Builds the plots of candidates against baselines: forest plots, sweep charts and heat maps."""

from collections.abc import Sequence
from math import ceil, nan
from typing import Any, NamedTuple

from gpengine import InputError
from gpengine.stats.interval import Interval
from sessions.analysis.comparison import ExperimentComparison
from sessions.analysis.grid import short_labels
from sessions.experiments.differences import are_numbers, varying_values
from sessions.formats.numbers import level
from sessions.plots.forest_axis import Axis
from sessions.plots.model import SIGNS_KEY, Chart, Forest, HeatMap, JudgedInterval, Scale, Series
from sessions.studies.sweep import key_name, value_label
from sessions.wording.sentences import describe_measure
from sessions.wording.verdicts import describe_comparisons, name_baselines

Comparisons = Sequence[ExperimentComparison]
# For a log axis of ratios: each possible outermost tick, and the tick to put between it and 1.
TICKS = {1.25: 1.1, 2: 1.5, 4: 2, 10: 3, 100: 10, 1000: 30}

MAX_TICKS = 20


class Layout(NamedTuple):
    """Where each member of a sweep goes in a plot.

    x is the swept number with the most values, and y stands for all the other keys.
    """

    x_label: str
    xs: list[Any]
    y_label: str
    ys: list[str]


def forest(comparisons: Comparisons) -> Forest:
    """Return a forest plot, with a confidence interval and a verdict for each candidate."""
    labels = short_labels([comparison.candidate for comparison in comparisons])
    rows = {labels[comparison.candidate.name]: _judged(comparison) for comparison in comparisons}
    scale = _scale(comparisons)
    even = scale.form(comparisons[0].wanted_measure.null_value)
    confidence = level(comparisons[0].analysis.confidence)
    title = f"Against {name_baselines(comparisons)}; {confidence} intervals; above {even} is better"
    return Forest(title, describe_comparisons(comparisons), scale, rows)


def sweep_chart(sweep: str, comparisons: Comparisons) -> Chart:
    """Return a chart of each member's result against the value of a swept setting."""
    layout = _layout(sweep, comparisons)
    successes = sum(side.successes for comparison in comparisons for side in comparison.outcomes())
    if not (successes or comparisons[0].wanted_measure.is_error):
        raise InputError(f"nothing is solved in {sweep} or its baseline; compare on final error")
    levels = _levels(layout.xs)
    places = levels if are_numbers(levels) else range(len(levels))
    positions = dict(zip(levels, places, strict=True))
    by_label: dict[str, list[tuple[float, Interval]]] = {}
    for level_of_x, label, comparison in zip(layout.xs, layout.ys, comparisons, strict=True):
        by_label.setdefault(label, []).append((positions[level_of_x], comparison.wanted_interval))
    series = []
    for label, members in by_label.items():
        members.sort(key=lambda member: member[0])
        intervals = [interval for _, interval in members]
        estimates = [
            nan if interval.estimate is None else interval.estimate for interval in intervals
        ]
        limits = [interval.low for interval in intervals], [interval.high for interval in intervals]
        name = f"{layout.y_label} {label}".strip()
        series.append(Series(name, [x for x, _ in members], estimates, limits, "points"))
    low, high = min(positions.values()), max(positions.values())
    margin = (high - low) / (2 * len(positions)) or 1
    labelled = list(positions.items())[:: ceil(len(positions) / MAX_TICKS)]
    ticks = {position: value_label(x) for x, position in labelled}
    x = Scale(layout.x_label, low - margin, high + margin, ticks=ticks)
    caption = f"The sweep {sweep}, by {layout.x_label}. {describe_comparisons(comparisons)}"
    even, remark = (
        comparisons[0].wanted_measure.null_value,
        f"Against {name_baselines(comparisons)}",
    )
    return Chart(sweep, caption, x, _scale(comparisons), series, level=even, remark=remark)


def heat_map(sweep: str, comparisons: Comparisons) -> HeatMap:
    """Return a grid of a sweep's results, with one swept setting across and the others down."""
    layout = _layout(sweep, comparisons)
    columns = list(map(value_label, layout.xs))
    keys = " and ".join(filter(None, [layout.x_label, layout.y_label]))
    return HeatMap(
        sweep,
        f"The sweep {sweep}, by {keys}. {describe_comparisons(comparisons)} {SIGNS_KEY}",
        _scale(comparisons),
        layout.x_label,
        layout.y_label,
        cells={
            (row, column): _judged(comparison)
            for row, column, comparison in zip(layout.ys, columns, comparisons, strict=True)
        },
        rows=list(dict.fromkeys(layout.ys)),
        columns=list(map(value_label, _levels(layout.xs))),
    )


def _judged(comparison: ExperimentComparison) -> JudgedInterval:
    return JudgedInterval(comparison.wanted_interval, comparison.finding)


def _layout(sweep: str, comparisons: Comparisons) -> Layout:
    values = varying_values([comparison.candidate.settings for comparison in comparisons])
    if not values:
        raise InputError(f"{sweep} needs two members that differ, besides their baseline")
    x_key = max(values, key=lambda key: (are_numbers(values[key]), len(set(values[key]))))
    xs = values.pop(x_key)
    # A key that is coupled to x needs no axis of its own.
    values = {
        key: it for key, it in values.items() if len(set(zip(xs, it, strict=True))) > len(set(xs))
    }
    ys = [", ".join(value_label(column[n]) for column in values.values()) for n in range(len(xs))]
    return Layout(key_name(x_key), xs, ", ".join(map(key_name, values)), ys)


def _levels(values: list[Any]) -> list[Any]:
    return sorted(set(values)) if are_numbers(values) else list(dict.fromkeys(values))


def _scale(comparisons: Comparisons) -> Scale:
    first = comparisons[0]
    label = describe_measure(first.wanted_measure, first.analysis)
    if first.wanted_measure.is_error:
        return Scale(label, 0, 1, form=level, ticks={tick: level(tick) for tick in (0, 0.5, 1)})
    intervals = [comparison.wanted_interval for comparison in comparisons]
    estimates = (
        max(interval.estimate, 1 / interval.estimate) for interval in intervals if interval.estimate
    )
    needed = max([Axis.around(intervals, 0).reach or 1, *estimates])
    reach = next((outer for outer in TICKS if outer >= needed), max(TICKS))
    inner = TICKS[reach]
    ticks = {
        tick: f"{tick:.3g}" if tick > 1 else f"{tick:.2g}"
        for tick in (1 / reach, 1 / inner, 1, inner, reach)
    }
    return Scale(label, reach**-1.1, reach**1.1, log=True, ticks=ticks)
