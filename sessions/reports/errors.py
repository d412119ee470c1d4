"""Reports the medians of the runs' errors, R² and size, with a linear fit's beside them."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gpengine.problems.regression.linear_baseline import linear_size
from gpengine.records import is_known
from gpengine.stats import Analysis, Interval, median
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Table, interval_data
from sessions.formats.numbers import (
    ABSENT,
    Format,
    amount,
    brief,
    r_squared,
    with_limits,
    with_mark,
)

MIN_RUNS_UNSOLVED = 100  # An unfinished experiment with fewer may just not have had a success yet.
LINEAR = "Linear fit"


class RunMeasure(NamedTuple):
    """A measure of each run's best program."""

    field: str  # Of an outcome.
    heading: str
    form: Format


# By their keys in JSON.
RUN_MEASURES = {
    "error": RunMeasure("best_fitness", "Error", amount),
    "test_error": RunMeasure("best_test_error", "Test error", amount),
    "train_r2": RunMeasure("train_r2", "Train R²", r_squared),
    "test_r2": RunMeasure("test_r2", "Test R²", r_squared),
    "train_rmse": RunMeasure("train_rmse", "Train RMSE", amount),
    "test_rmse": RunMeasure("test_rmse", "Test RMSE", amount),
    "size": RunMeasure("best_size", "Size", brief),
}
FIT_MEASURES = ("train_r2", "test_r2", "train_rmse", "test_rmse")


def leads_with_errors(experiments: Collection[StoredExperiment]) -> bool:
    """Whether errors say more than effort: most are on users' tables, or have nothing solved."""

    def is_unsolved(stored: StoredExperiment) -> bool:
        has_enough = stored.finished or len(stored.runs) >= MIN_RUNS_UNSOLVED
        return has_enough and stored.knows("best_fitness") and not stored.runs["solved"].any()

    count = sum(it.settings.problem.definition.has_rows or is_unsolved(it) for it in experiments)
    return 2 * count > len(experiments)


def has_measure(stored: StoredExperiment, field: str) -> bool:
    return bool(is_known(stored.runs[field]).any())


def measures_to_show(experiments: Collection[StoredExperiment]) -> list[str]:
    """The keys of the measures that some run has. R² and RMSE take the place of plain errors."""
    keys = [
        key
        for key, measure in RUN_MEASURES.items()
        if any(has_measure(stored, measure.field) for stored in experiments)
    ]
    if all(has_measure(stored, "train_r2") for stored in experiments if len(stored.runs)):
        return [key for key in keys if key not in ("error", "test_error")] or list(FIT_MEASURES)
    return [key for key in keys if not key.endswith("rmse")]


def median_of(stored: StoredExperiment, key: str, analysis: Analysis) -> Interval:
    """The median of a measure, over the runs that have it."""
    values = stored.runs[RUN_MEASURES[key].field]
    scale = stored.error_factor if key == "error" else 1
    return median(values[is_known(values)] * scale, confidence=analysis.confidence)


def linear_medians(stored: StoredExperiment, analysis: Analysis) -> dict[str, Interval]:
    """The measures of a linear fit to the same splits, by key, or none if there is no such fit."""
    if not has_measure(stored, "linear_train_r2"):
        return {}
    medians = {}
    for key in FIT_MEASURES:
        values = stored.runs[f"linear_{key}"]
        medians[key] = median(values[is_known(values)], confidence=analysis.confidence)
    if not stored.is_imported:
        size = linear_size(len(stored.settings.problem.definition.inputs))
        medians["size"] = Interval(size, size, size)
    return medians


def error_data(stored: StoredExperiment, analysis: Analysis) -> dict[str, Any]:
    """The medians that an experiment has, ready for JSON."""
    data: dict[str, Any] = {
        key: interval_data(median_of(stored, key, analysis))
        for key, measure in RUN_MEASURES.items()
        if has_measure(stored, measure.field)
    }
    if linear := linear_medians(stored, analysis):
        data["linear"] = {key: interval_data(interval) for key, interval in linear.items()}
    return data


def errors_table(experiments: Sequence[StoredExperiment], analysis: Analysis) -> Table:
    """A row for each experiment, and one for a linear fit after those on each problem."""
    keys = measures_to_show(experiments)
    by_goal: dict[str, list[StoredExperiment]] = {}
    for stored in experiments:
        by_goal.setdefault(stored.goal, []).append(stored)
    rows = []
    for members in by_goal.values():
        for stored in members:
            cells = _cells({key: median_of(stored, key, analysis) for key in keys}, keys)
            runs = with_mark(f"{len(stored.runs):,}", "" if stored.finished else "†")
            rows.append([stored.name, runs, *cells])
        longest = max(members, key=lambda stored: len(stored.runs))
        if linear := linear_medians(longest, analysis):
            rows.append([LINEAR, f"{len(longest.runs):,}", *_cells(linear, keys)])
    headings = [RUN_MEASURES[key].heading for key in keys]
    return Table("Medians of the runs' best programs", ["Experiment", "Runs", *headings], rows)


def _cells(medians: dict[str, Interval], keys: Iterable[str]) -> list[str]:
    cells = []
    for key in keys:
        interval, form = medians.get(key), RUN_MEASURES[key].form
        if interval is None or interval.estimate is None:
            cells.append(ABSENT)
        elif interval.low == interval.high or np.isinf([interval.low, interval.high]).all():
            cells.append(form(interval.estimate))
        else:
            cells.append(with_limits(interval, form))
    return cells
