"""Rank statistics (A12, the Mann-Whitney test, medians), which work even if no run is solved."""

from collections.abc import Iterable
from math import inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, ndtr

from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.means import TestedInterval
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
    return RankSums([(baseline, candidate)]).chance_of_lower(tail_of(confidence))


class RankSums:
    """A12 within each (baseline, candidate) stratum, averaged with van Elteren's weights."""

    def __init__(self, strata: Iterable[tuple[ArrayLike, ArrayLike]]) -> None:
        pairs = [(np.sort(baseline), np.sort(candidate)) for baseline, candidate in strata]
        pairs = [pair for pair in pairs if all(map(len, pair))]
        weights = [len(a) * len(b) / (len(a) + len(b) + 1) for a, b in pairs]
        self._smaller_sides = [min(map(len, pair)) for pair in pairs]
        total, self._chance = sum(weights), 0.0
        self._variance = self._variance_if_equal = self._worst_variance = 0.0
        for pair, weight, smaller in zip(pairs, weights, self._smaller_sides, strict=True):
            chance, variance, variance_if_equal = _rank_sum(*pair)
            share = weight / total
            self._chance = min(self._chance + share * chance, 1.0)
            self._variance += share**2 * variance
            self._variance_if_equal += share**2 * variance_if_equal
            self._worst_variance += share**2 / smaller

    def chance_of_lower(self, tail: float) -> TestedInterval:
        if not self._smaller_sides:
            return TestedInterval(None, 0.0, 1.0, None)
        chance, if_equal = self._chance, self._variance_if_equal
        trials = 1 / self._worst_variance  # For any distributions.
        if min(self._smaller_sides) > 1 and self._variance > 0:
            trials = min(chance * (1 - chance) / self._variance, 0.25 / if_equal)
        limits = wilson(chance * trials, trials, tail)
        p_value = None
        if if_equal and sum(self._smaller_sides) >= MIN_FOR_P_VALUE:
            p_value = 2 * float(ndtr(-abs(chance - 0.5) / sqrt(if_equal)))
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
    pooled = np.sort(np.concatenate([baseline, candidate]))
    chance, losses_variance = _share_below(baseline, candidate)
    _, wins_variance = _share_below(candidate, baseline)
    _, rank_variance = _share_below(pooled, pooled)
    variance = losses_variance / len(baseline) + wins_variance / len(candidate)
    return chance, variance, rank_variance * (1 / len(baseline) + 1 / len(candidate))


def _share_below(values: NDArray[Any], sorted_others: NDArray[Any]) -> tuple[float, float]:
    """The mean and the variance of the share of the others below a value, with a tie as half."""
    halves = sorted_others.searchsorted(values, "left") + sorted_others.searchsorted(
        values, "right"
    )
    mean, whole = int(halves.sum()) / len(values), 2 * len(sorted_others)
    offsets = halves - mean
    return mean / whole, float(offsets @ offsets) / max(len(values) - 1, 1) / whole**2
