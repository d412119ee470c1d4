"""Rank statistics (A12, the Mann-Whitney test, medians), which work even if no run is solved."""

from collections.abc import Iterable
from math import inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, ndtr

from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.means import TestedInterval, variance_of_mean
from gpengine.stats.proportion import wilson

# With fewer values on a side, the normal approximation gives p-values that cannot occur.
MIN_FOR_P_VALUE = 8


def chance_of_lower(
    baseline: ArrayLike, candidate: ArrayLike, *, confidence: float = CONFIDENCE
) -> TestedInterval:
    """A12: the chance that a candidate's value is below a baseline's, with a tie counted half.

    The interval is Wilson's, for a number of trials that gives the estimate its variance. That
    number is capped, so that it excludes 1/2 only when the Mann-Whitney test does too. The
    p-value is that test's, by the normal approximation with ties allowed for.
    """
    return stratified_chance_of_lower([(baseline, candidate)], tail_of(confidence))


def stratified_chance_of_lower(
    strata: Iterable[tuple[ArrayLike, ArrayLike]], tail: float
) -> TestedInterval:
    """A12 within each (baseline, candidate) stratum, averaged with van Elteren's weights."""
    pairs = [(np.sort(baseline), np.sort(candidate)) for baseline, candidate in strata]
    pairs = [pair for pair in pairs if all(map(len, pair))]
    if not pairs:
        return TestedInterval(None, 0.0, 1.0, None)
    sizes = np.array([[len(side) for side in pair] for pair in pairs])
    weights = sizes.prod(axis=1) / (sizes.sum(axis=1) + 1)
    weights /= weights.sum()
    chances, variances, variances_if_equal = np.transpose([_rank_sum(*pair) for pair in pairs])
    chance = min(float(weights @ chances), 1.0)
    variance = float(weights**2 @ variances)
    variance_if_equal = float(weights**2 @ variances_if_equal)

    smaller_sides = sizes.min(axis=1)
    trials = 1 / float((weights**2 / smaller_sides).sum())  # The worst case, for any distributions.
    if smaller_sides.min() > 1 and variance > 0:
        trials = min(chance * (1 - chance) / variance, 0.25 / variance_if_equal)
    limits = wilson(chance * trials, trials, tail)
    p_value = None
    if variance_if_equal and smaller_sides.sum() >= MIN_FOR_P_VALUE:
        p_value = 2 * float(ndtr(-abs(chance - 0.5) / sqrt(variance_if_equal)))
    return TestedInterval(chance, limits.low, limits.high, p_value)


def median(values: ArrayLike, *, confidence: float = CONFIDENCE) -> Interval:
    """The median, with limits at the order statistics that the sign test allows."""
    ordered = np.sort(values)
    if not len(ordered):
        return Interval(None, -inf, inf)
    binomial_cdf = bdtr(np.arange(len(ordered)), len(ordered), 0.5)
    outside = np.count_nonzero(binomial_cdf <= tail_of(confidence))
    low, high = (ordered[outside - 1], ordered[-outside]) if outside else (-inf, inf)
    return Interval(float(np.median(ordered)), float(low), float(high))


def _rank_sum(baseline: NDArray[Any], candidate: NDArray[Any]) -> tuple[float, float, float]:
    """A12 of two sorted samples, its variance, and its variance if they had one distribution."""
    losses, wins = _share_below(baseline, candidate), 1 - _share_below(candidate, baseline)
    pooled = np.sort(np.concatenate([baseline, candidate]))
    rank_variance = float(_share_below(pooled, pooled).var(ddof=1))
    if_equal = rank_variance * (1 / len(baseline) + 1 / len(candidate))
    return float(losses.mean()), variance_of_mean(losses) + variance_of_mean(wins), if_equal


def _share_below(values: NDArray[Any], sorted_others: NDArray[Any]) -> NDArray[np.float64]:
    """For each value, the proportion of the others that are below it, with ties counted half."""
    below = np.searchsorted(sorted_others, values, "left")
    not_above = np.searchsorted(sorted_others, values, "right")
    return (below + not_above) / (2 * len(sorted_others))
