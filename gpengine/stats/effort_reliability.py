"""Simulates how reliable computational effort is at each number of runs.

This is Niehaus and Banzhaf's study, on any model.
"""

from dataclasses import dataclass
from functools import partial
from math import inf

import numpy as np

from gpengine.errors import InputError
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.effort import Effort, effort_of
from gpengine.stats.effort_limits import LIMITS, SIMULATION_SEED, bootstrap
from gpengine.stats.model import RunModel
from gpengine.stats.options import Method

SIZES = (25, 50, 100, 200, 500)
TRIALS = 1_000
REPLICATES = 20
# The full 10,000 resamples in every trial would take minutes.
TRIAL_RESAMPLES = 200


@dataclass(frozen=True)
class Reliability:
    """The spread of E over simulated experiments of one size, as multiples of the true E.

    An experiment with no success counts as an infinite effort.
    """

    runs: int
    median: float
    low: float  # All but the extreme experiments lie between `low` and `high`.
    high: float
    no_success: float
    coverage: dict[Method, float]
    replicates: list[Effort]


def reliability(model: RunModel, analysis: Analysis = DEFAULT_ANALYSIS) -> list[Reliability]:
    """For each of `SIZES`, the spread of E and the coverage of each interval method."""
    if not model.success_proportion:
        raise InputError("with no success there is no true E to measure against")
    return [_at_size(model, runs, analysis) for runs in SIZES]


def _at_size(model: RunModel, runs: int, analysis: Analysis) -> Reliability:
    random = np.random.default_rng([SIMULATION_SEED, runs])
    true_effort = model.effort(analysis.restarts)
    curves = [model.draw_curve(runs, random) for _ in range(TRIALS)]
    methods = LIMITS | {Method.BOOTSTRAP: partial(bootstrap, resamples=TRIAL_RESAMPLES)}
    efforts = {
        method: [effort_of(curve, analysis.restarts, analysis.tail, limits) for curve in curves]
        for method, limits in methods.items()
    }
    chosen = efforts[analysis.method]
    multiples = np.array([effort.estimate or inf for effort in chosen]) / true_effort
    quantiles = [0.5, analysis.tail, 1 - analysis.tail]
    median, low, high = np.quantile(multiples, quantiles, method="inverted_cdf").tolist()
    return Reliability(
        runs=runs,
        median=median,
        low=low,
        high=high,
        no_success=float(np.isinf(multiples).mean()),
        coverage={
            method: sum(true_effort in effort for effort in trials) / TRIALS
            for method, trials in efforts.items()
        },
        replicates=chosen[:REPLICATES],
    )
