"""Measures of the best result among several runs: Luke's and Christensen's."""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpengine.errors import InputError
from gpengine.stats.effort_limits import SIMULATION_SEED
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import success_proportion

DRAWS = 4_000
MAX_LEVELS = 500


def expected_best(
    values: ArrayLike,
    runs: float,
    *,
    worst: float | None = None,
    best: float | None = None,
    lower_is_better: bool = False,
    confidence: float = CONFIDENCE,
) -> Interval:
    """The expected best value among N = `runs` runs.

    With the n values sorted from worst to best, it is the sum of x_i ((i/n)^N - ((i - 1)/n)^N).

    The limits come from a Bayesian bootstrap that adds one run at the `worst` possible value, or
    at the `best`. For values of 0 and 1 that is the Clopper-Pearson interval. A limit whose bound
    is not given is infinite.

    >>> expected_best([1, 2, 3, 4], 2).estimate
    3.125
    """
    if not 0 < runs < inf:
        raise InputError(f"the number of runs must be above 0, not {runs}")
    sign, tail = -1 if lower_is_better else 1, tail_of(confidence)
    levels, counts = np.unique(sign * np.asarray(values, np.float64), return_counts=True)
    if not len(levels) or not np.isfinite(levels).all():
        return Interval(None, -inf, inf)
    # Very many levels are merged, each limit taking the end of a group that widens it.
    firsts = np.arange(0, len(levels), -(-len(levels) // MAX_LEVELS))
    lasts, sizes = np.append(firsts[1:], len(levels)) - 1, np.add.reduceat(counts, firsts)
    worse_limit, better_limit = -inf, inf
    if worst is not None:
        worse_limit = _quantile(
            np.append(sign * worst, levels[firsts]), np.append(1, sizes), runs, tail
        )
    if best is not None:
        better_limit = _quantile(
            np.append(levels[lasts], sign * best), np.append(sizes, 1), runs, 1 - tail
        )
    estimate = float(_expected_greatest(levels, counts, runs))
    low, high = sorted((sign * min(worse_limit, estimate), sign * max(better_limit, estimate)))
    return Interval(sign * estimate + 0.0, low + 0.0, high + 0.0)  # Adding 0.0 turns -0.0 into 0.0.


def effective_success(
    outcomes: Outcomes, budget: float, *, confidence: float = CONFIDENCE
) -> Interval:
    """The chance of a success within a budget W: 1 - (1 - P)^(W/w).

    P is the success proportion, and w the mean cost of a failed run.
    """
    share, runs = success_proportion(outcomes, confidence=confidence), _runs_in(budget, outcomes)
    low, high = (1 - (1 - limit) ** runs for limit in (share.low, share.high))
    return Interval(None if share.estimate is None else 1 - (1 - share.estimate) ** runs, low, high)


def effective_best_fitness(
    outcomes: Outcomes, budget: float, *, worst: float | None = None, confidence: float = CONFIDENCE
) -> Interval:
    """The expected least final error of W/w runs, for a budget W and failed runs that cost w."""
    errors = np.zeros(0) if outcomes.final_error is None else outcomes.final_error
    runs = _runs_in(budget, outcomes)
    return expected_best(
        errors, runs, worst=worst, best=0, lower_is_better=True, confidence=confidence
    )


def _runs_in(budget: float, outcomes: Outcomes) -> float:
    """W/w: the number of full-length runs that the budget pays for."""
    if not 0 < budget < inf:
        raise InputError(f"the budget must be above 0, not {budget}")
    # A whole run is one that fails. With early termination or subsets, that is not the greatest.
    failures = outcomes.cost[~outcomes.solved]
    return budget / (float(failures.mean()) if len(failures) else outcomes.greatest_cost)


def _quantile(levels: NDArray[Any], counts: NDArray[Any], runs: float, share: float) -> float:
    """A quantile of the expected best, under the Bayesian bootstrap."""
    weights = np.random.default_rng(SIMULATION_SEED).gamma(counts, size=(DRAWS, len(counts)))
    return float(np.quantile(_expected_greatest(levels, weights, runs), share))


def _expected_greatest(levels: NDArray[Any], weights: NDArray[Any], runs: float) -> Any:
    at_most = np.cumsum(weights, axis=-1)
    return np.diff((at_most / at_most[..., -1:]) ** runs, prepend=0) @ levels
