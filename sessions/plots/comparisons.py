"""Plots of candidates against their baselines."""

from collections.abc import Sequence
from math import nan
from typing import Any, NamedTuple

from gpengine import InputError
from sessions.analysis.comparison import ExperimentComparison
from sessions.experiments.differences import are_numbers, varying_values
from sessions.formats.numbers import level
from sessions.plots.forest_axis import Axis
from sessions.plots.model import SIGNS_KEY, Chart, Forest, HeatMap, JudgedInterval, Scale, Series
from sessions.studies.sweep import key_name, value_label
from sessions.wording.sentences import describe_measure
from sessions.wording.verdicts import describe_comparisons, name_baselines

Comparisons = Sequence[ExperimentComparison]
TICKS = {1.25: 1.1, 2: 1.5, 4: 2, 10: 3, 100: 10, 1000: 30}  # The outer one, and one within it.


class Layout(NamedTuple):
    """A sweep's members, by the swept number with the most values, and by all the other keys."""

    x_label: str
    xs: list[Any]
    y_label: str
    ys: list[str]


def forest(comparisons: Comparisons) -> Forest:
    rows = {each.candidate.name: _judged(each) for each in comparisons}
    scale = _scale(comparisons)
    even = scale.form(comparisons[0].wanted_measure.even)
    confidence = level(comparisons[0].analysis.confidence)
    title = f"Against {name_baselines(comparisons)}; {confidence} intervals; above {even} is better"
    return Forest(title, describe_comparisons(comparisons), scale, rows)


def sweep_chart(sweep: str, comparisons: Comparisons) -> Chart:
    layout = _layout(sweep, comparisons)
    successes = sum(side.successes for each in comparisons for side in each.outcomes())
    if not (successes or comparisons[0].wanted_measure.is_error):
        raise InputError(f"nothing is solved in {sweep} or its baseline; compare on final error")
    levels = _levels(layout.xs)
    places = {x: x if are_numbers(levels) else levels.index(x) for x in levels}
    series = []
    for label in dict.fromkeys(layout.ys):
        members = sorted(
            (
                (places[x], each.wanted_interval)
                for x, y, each in zip(layout.xs, layout.ys, comparisons, strict=True)
                if y == label
            ),
            key=lambda member: member[0],
        )
        estimates = [nan if it.estimate is None else it.estimate for _, it in members]
        limits = [it.low for _, it in members], [it.high for _, it in members]
        name = f"{layout.y_label} {label}".strip()
        series.append(Series(name, [x for x, _ in members], estimates, limits, "points"))
    low, high = min(places.values()), max(places.values())
    margin = (high - low) / (2 * len(places)) or 1
    ticks = {place: value_label(x) for x, place in places.items()}
    x = Scale(layout.x_label, low - margin, high + margin, ticks=ticks)
    caption = f"The sweep {sweep}, by {layout.x_label}. {describe_comparisons(comparisons)}"
    even, remark = comparisons[0].wanted_measure.even, f"Against {name_baselines(comparisons)}"
    return Chart(sweep, caption, x, _scale(comparisons), series, level=even, remark=remark)


def heat_map(sweep: str, comparisons: Comparisons) -> HeatMap:
    layout = _layout(sweep, comparisons)
    columns = list(map(value_label, layout.xs))
    keys = " and ".join(filter(None, [layout.x_label, layout.y_label]))
    return HeatMap(
        sweep,
        f"The sweep {sweep}, by {keys}. {describe_comparisons(comparisons)} {SIGNS_KEY}",
        _scale(comparisons),
        layout.x_label,
        layout.y_label,
        cells=dict(
            zip(zip(layout.ys, columns, strict=True), map(_judged, comparisons), strict=True)
        ),
        rows=list(dict.fromkeys(layout.ys)),
        columns=list(map(value_label, _levels(layout.xs))),
    )


def _judged(comparison: ExperimentComparison) -> JudgedInterval:
    return JudgedInterval(comparison.wanted_interval, comparison.finding)


def _layout(sweep: str, comparisons: Comparisons) -> Layout:
    values = varying_values([each.candidate.settings for each in comparisons])
    if not values:
        raise InputError(f"{sweep} needs two members that differ, besides their baseline")
    along = max(values, key=lambda key: (are_numbers(values[key]), len(set(values[key]))))
    xs = values.pop(along)
    ys = [", ".join(value_label(each[n]) for each in values.values()) for n in range(len(xs))]
    return Layout(key_name(along), xs, ", ".join(map(key_name, values)), ys)


def _levels(values: list[Any]) -> list[Any]:
    return sorted(set(values)) if are_numbers(values) else list(dict.fromkeys(values))


def _scale(comparisons: Comparisons) -> Scale:
    first = comparisons[0]
    label = describe_measure(first.wanted_measure, first.analysis)
    if first.wanted_measure.is_error:
        return Scale(label, 0, 1, form=level, ticks={each: level(each) for each in (0, 0.5, 1)})
    intervals = [each.wanted_interval for each in comparisons]
    estimates = (max(it.estimate, 1 / it.estimate) for it in intervals if it.estimate)
    needed = max([Axis.around(intervals, 0).reach or 1, *estimates])
    reach, inner = next((it for it in TICKS.items() if it[0] >= needed), max(TICKS.items()))
    ticks = {
        each: f"{each:.3g}" if each > 1 else f"{each:.2g}"
        for each in (1 / reach, 1 / inner, 1, inner, reach)
    }
    return Scale(label, reach**-1.1, reach**1.1, log=True, ticks=ticks)
