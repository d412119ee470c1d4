"""Builds the plots of runs' errors: box plots, and error against evaluations."""

from collections.abc import Sequence
from itertools import islice
from math import ceil, floor, log10

import numpy as np

from gpengine.errors import InputError
from gpengine.records import Array
from sessions.analysis.scope import AnalysisScope
from sessions.experiments.stored import StoredExperiment
from sessions.plots.model import Box, BoxPlot, Chart, Scale, Series
from sessions.plots.progress import describe_run_counts, require_runs
from sessions.storage.least_errors import best_so_far

MAX_HISTORIES, STEPS, MAX_OUTLIERS = 200, 100, 100
LOG_FROM = 100  # An axis is logarithmic if its values are positive and span this factor.
QUARTILES = [0.25, 0.5, 0.75]


def error_boxes(experiments: Sequence[StoredExperiment]) -> BoxPlot:
    """Return a box for each experiment's test errors or, unless all have those, final errors."""
    has_tests = all(require_runs(stored).has_test_set for stored in experiments)
    is_score = experiments[0].settings.problem.error_scale == "score"
    label, rows = "Test error" if has_tests else "Score" if is_score else "Final error", {}
    for stored in experiments:
        errors = stored.outcomes().test_error if has_tests else stored.outcomes().final_error
        if errors is None:
            raise InputError(f"{stored.name} was imported without its errors")
        rows[stored.name] = _box(-errors if is_score else errors)
    scale = _scale_for(label, np.array([box[:5] for box in rows.values()]))
    caption = (
        f"The {label.lower()} of each run, at its end. A box has the median and the quartiles, and "
        f"its whiskers reach up to 1.5 times its length. {describe_run_counts(experiments)}"
    )
    return BoxPlot(label, caption, scale, rows)


def error_against_evaluations(scope: AnalysisScope) -> Chart:
    """Return a chart of the median and the quartiles of the runs' least errors so far."""
    series = []
    for stored in map(require_runs, scope.experiments):
        histories = list(islice(scope.session.histories(stored), MAX_HISTORIES))
        if not (all(map(len, histories)) and stored.knows("best_fitness")):
            raise InputError(f"{stored.name} was imported without each generation's error")
        first = max(history["individuals"][0] for history in histories)
        last = max(history["individuals"][-1] for history in histories)
        costs = np.unique(np.linspace(first, last, STEPS).round())
        errors = [
            best_so_far(history, stored.settings)[
                history["individuals"].searchsorted(costs, "right") - 1
            ]
            for history in histories
        ]
        quartiles = _quantiles(np.array(errors) * stored.error_factor)
        low, median, high = np.where(np.isinf(quartiles), np.nan, quartiles).tolist()
        series.append(Series(stored.name, costs.tolist(), median, (low, high)))
    caption = (
        f"The median training error of the best so far, over up to {MAX_HISTORIES} runs, with a "
        "band between the quartiles. A run that has ended keeps its error. "
        f"{describe_run_counts(scope.experiments)}"
    )
    values = np.concatenate([edge for line in series for edge in (line.y, *(line.limits or ()))])
    x = Scale("Evaluations", 0, max(line.x[-1] for line in series))
    return Chart("Error against evaluations", caption, x, _scale_for("Error", values), series)


@np.errstate(invalid="ignore")
def _quantiles(values: Array) -> Array:
    """The quartiles along the first axis. Between infinite errors, numpy's would be NaN."""
    quartiles = np.quantile(values, QUARTILES, axis=0)
    nearest = np.quantile(values, QUARTILES, axis=0, method="nearest")
    return np.where(np.isnan(quartiles), nearest, quartiles)


def _box(values: Array) -> Box:
    lower, median, upper = _quantiles(values).tolist()
    reach = 1.5 * (upper - lower) if upper > lower else 0
    is_within = (values >= lower - reach) & (values <= upper + reach)
    within, outliers = np.append(values[is_within], [lower, upper]), np.unique(values[~is_within])
    shown = outliers[:: ceil(len(outliers) / MAX_OUTLIERS) or 1].tolist()
    return Box(float(within.min()), lower, median, upper, float(within.max()), shown)


def _scale_for(label: str, values: Array) -> Scale:
    known = np.clip(values[np.isfinite(values)], -1e300, 1e300)
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    if low > 1e-300 and high / LOG_FROM > low:
        least, greatest = floor(log10(low)), ceil(log10(high))
        powers = range(least, greatest + 1, ceil((greatest - least) / 6))
        ticks = {10.0**power: f"{10.0**power:g}" for power in powers}
        return Scale(label, 10.0**least, 10.0**greatest, log=True, ticks=ticks)
    margin = 0.05 * (high - low) or abs(high) / 10 or 1
    start = max(low - margin, 0) if low >= 0 else low - margin
    return Scale(label, start, high + margin, form=lambda value: f"{value:.6g}")
