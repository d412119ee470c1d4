"""Builds the plots of evolved models: predicted against actual values, and error against size."""

from collections.abc import Sequence

import numpy as np

from gpengine.errors import InputError
from gpengine.records import Array
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import r_squared
from sessions.models.model import Model
from sessions.plots.model import Chart, Scale, Series
from sessions.plots.progress import MAX_POINTS, describe_run_counts, require_runs, sampled_indexes
from sessions.storage.packing import FrontProgram

# An axis leaves out a value that is this many times as far as the rest reach.
FARTHEST = 3


def predicted_against_actual(stored: StoredExperiment, model: Model) -> Chart:
    """Return a scatter plot of a model's predictions on its run's test and training rows."""
    problem, outcome = stored.settings.problem, stored.outcome_of(model.run)
    sets = {
        "Test": (model.points[:, problem.definition.cases :], outcome["test_r2"]),
        "Training": (model.points[:, : problem.cases], outcome["train_r2"]),
    }
    series, is_sampled = [], False
    for name, (points, fit) in sets.items():
        if count := points.shape[1]:
            shown, is_sampled = (
                points[:, sampled_indexes(count - 1)],
                is_sampled or count > MAX_POINTS,
            )
            label = name if np.isnan(fit) else f"{name}, R² {r_squared(fit)}"
            predicted = model.outputs(model.inputs_of(shown))
            series.append(Series(label, shown[-1].tolist(), predicted.tolist(), style="scatter"))
    actual = np.concatenate([points.x for points in series])
    predicted = np.concatenate([points.y for points in series])
    is_near = abs(predicted - actual.mean()) <= FARTHEST * np.ptp(actual)
    low, high = _padded_range(np.concatenate([actual, predicted[is_near]]))
    title = f"Run {model.run} of {stored.name}"
    caption = f"{title}: predicted against actual {model.target}. On the line they are equal."
    if is_sampled:
        caption += f" Up to {MAX_POINTS} rows of each set are shown."
    x, y = (
        Scale(f"{which} {model.target}", low, high, form=lambda value: f"{value:.10g}")
        for which in ("Actual", "Predicted")
    )
    return Chart(title, caption + _off_the_scale(~is_near), x, y, series, has_diagonal=True)


def error_against_size(experiments: Sequence[StoredExperiment]) -> Chart:
    """Return a scatter plot with each run's best program, by its test error if all have one."""
    has_tests = all(require_runs(stored).has_test_set for stored in experiments)
    series = []
    for stored in experiments:
        if not (stored.knows("best_size") and stored.knows("best_fitness")):
            raise InputError(f"{stored.name} was imported without its sizes or errors")
        runs = stored.runs[:MAX_POINTS]
        errors = (
            runs["best_test_error"] if has_tests else runs["best_fitness"] * stored.error_factor
        )
        series.append(
            Series(stored.name, runs["best_size"].tolist(), errors.tolist(), None, "scatter")
        )
    label = "Test error" if has_tests else "Final error"
    caption = (
        f"The {label.lower()} and the size of each run's best program, up to {MAX_POINTS} runs. "
        f"{describe_run_counts(experiments)}"
    )
    return _size_chart("Error against size", caption, label, series)


def front_chart(stored: StoredExperiment, run: int, front: Sequence[FrontProgram]) -> Chart:
    """Return a chart of the programs that NSGA-II kept in one run."""
    if not stored.settings.keeps_front:
        raise InputError(f"{stored.name} keeps no Pareto front; that takes the search nsga-ii")
    sizes = [member.size for member in front]
    errors = {"Training": [member.fitness * stored.error_factor for member in front]}
    if stored.has_test_set:
        errors["Test"] = [member.test_error for member in front]
    series = [Series(name, sizes, values, style="scatter") for name, values in errors.items()]
    title = f"Pareto front of run {run} of {stored.name}"
    caption = f"{title}: the programs that no other beats on both training error and size."
    return _size_chart(title, caption, "Error", series, keeps_all=True)


def _size_chart(
    title: str, caption: str, label: str, series: list[Series], keeps_all: bool = False
) -> Chart:
    errors = np.concatenate([points.y for points in series])
    is_near = np.isfinite(errors)
    if is_near.any() and not keeps_all:
        typical = max(np.nanquantile(errors[is_near], 0.75), 0)
        is_near &= errors <= (FARTHEST * typical or np.inf)
    largest = max((size for points in series for size in points.x), default=1)
    x = Scale("Size, in nodes", 0, 1.05 * largest, whole=True)
    y = Scale(label, 0, min(1.05 * errors[is_near].max(initial=0), 1e300) or 1)
    return Chart(title, caption + _off_the_scale(~is_near), x, y, series)


def _padded_range(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = 0.03 * (high - low) or abs(high) / 10 or 1
    return low - margin, high + margin


def _off_the_scale(is_off: Array) -> str:
    return f" Points off the scale: {is_off.sum():,}." if is_off.any() else ""
