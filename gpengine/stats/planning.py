"""Sample-size planning by simulation: the runs needed to estimate an effort or detect a ratio."""

from collections.abc import Callable, Sequence
from math import ceil, hypot, sqrt

import numpy as np

from gpengine import limits
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.arms import divide, effort_join
from gpengine.stats.effort import effort_of
from gpengine.stats.effort_limits import LIMITS, SIMULATION_SEED
from gpengine.stats.interval import Interval
from gpengine.stats.measures import Measure
from gpengine.stats.model import RunModel
from gpengine.stats.running_time import success_effort_of

POWER = 0.9
TRIALS = 400
TOLERANCE = 1.03


def runs_for_precision(
    models: Sequence[RunModel],
    factor: float,
    measure: Measure,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> int | None:
    """The number of runs at which the median interval is within `factor` of its centre.

    The interval is that of E or success effort for one model, and of their ratio for two. None
    means more runs than an experiment may have.
    """

    def is_enough(runs: int) -> bool:
        intervals = _simulate(models, runs, analysis.tail, measure, analysis, TRIALS // 4)
        narrow = sum(interval.high <= interval.low * factor**2 for interval in intervals)
        return 2 * narrow >= len(intervals)

    return _fewest_runs(is_enough)


def runs_to_detect(
    baseline: RunModel,
    candidate: RunModel,
    alpha_for_look: Callable[[int], float],
    measure: Measure,
    analysis: Analysis = DEFAULT_ANALYSIS,
    trials: int = TRIALS,
) -> int | None:
    """The runs on each side that show the candidate to be better, with a power of 90%.

    `alpha_for_look` gives the two-sided error rate of the interval that is used at so many runs.
    """
    models = baseline, candidate

    def is_enough(runs: int) -> bool:
        intervals = _simulate(models, runs, alpha_for_look(runs) / 2, measure, analysis, trials)
        return sum(interval.low > 1 for interval in intervals) >= POWER * len(intervals)

    return _fewest_runs(is_enough)


def _simulate(
    models: Sequence[RunModel],
    runs: int,
    tail: float,
    measure: Measure,
    analysis: Analysis,
    trials: int,
) -> list[Interval]:
    """The confidence intervals of `trials` simulated experiments, or pairs of experiments."""
    random, method = np.random.default_rng(SIMULATION_SEED), LIMITS[analysis.method_for_pairs]

    def of_effort() -> Interval:
        curves = (model.draw_curve(runs, random) for model in models)
        first, *second = (effort_of(curve, analysis.restarts, tail, method) for curve in curves)
        join = effort_join(first, *second, round_up=analysis.round_up)
        return divide(first, second[0], join) if second else first

    def of_success_effort() -> Interval:
        draws = (model.draw_totals(runs, random) for model in models)
        first, *second = (success_effort_of(totals, tail) for totals in draws)
        return divide(first, second[0], hypot) if second else first

    trial = of_effort if measure is Measure.EFFORT else of_success_effort
    return [trial() for _ in range(trials)]


def _fewest_runs(is_enough: Callable[[int], bool]) -> int | None:
    """The fewest runs that are enough, to within `TOLERANCE`, by bisection on the log scale."""
    too_few, enough = 1, limits.RUNS
    while enough > max(too_few * TOLERANCE, too_few + 1):
        middle = min(ceil(sqrt(too_few * enough)), enough - 1)
        if is_enough(middle):
            enough = middle
        else:
            too_few = middle
    return enough if enough < limits.RUNS or is_enough(enough) else None
