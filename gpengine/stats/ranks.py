"""Comparing by ranks, which gives an answer even where no run is solved."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.proportion import wilson


def chance_of_lower(
    baseline: ArrayLike, candidate: ArrayLike, *, confidence: float = CONFIDENCE
) -> Interval:
    """A12: the chance that a candidate's value is below a baseline's, with a tie counted half.

    The interval is Wilson's, for a number of trials that gives the estimate its variance. That
    number is capped, so that it excludes 1/2 only when the Mann-Whitney test does too.
    """
    tail = tail_of(confidence)
    theirs, ours = np.sort(baseline), np.sort(candidate)
    if not (len(theirs) and len(ours)):
        return Interval(None, 0.0, 1.0)
    losses, wins = _share_below(theirs, ours), 1 - _share_below(ours, theirs)
    chance = float(losses.mean())
    trials: float = min(len(theirs), len(ours))  # The worst case, for any distributions.
    if trials > 1 and (variance := _variance_of_mean(losses) + _variance_of_mean(wins)) > 1e-20:
        pooled = np.concatenate([theirs, ours])
        spread_if_equal = _share_below(pooled, np.sort(pooled)).var(ddof=1)
        variance_if_equal = spread_if_equal * (1 / len(theirs) + 1 / len(ours))
        trials = min(chance * (1 - chance) / variance, float(0.25 / variance_if_equal))
    limits = wilson(chance * trials, trials, tail)
    return Interval(chance, limits.low, limits.high)


def _share_below(values: NDArray[Any], sorted_others: NDArray[Any]) -> NDArray[np.float64]:
    below = np.searchsorted(sorted_others, values, "left")
    not_above = np.searchsorted(sorted_others, values, "right")
    return (below + not_above) / (2 * len(sorted_others))


def _variance_of_mean(values: NDArray[np.float64]) -> float:
    return float(values.var(ddof=1)) / len(values)
