"""Means with Student's t interval, and the difference of two by Welch's method.

Values with no spread say nothing of how wide an interval should be, so they get no limits.
"""

from dataclasses import dataclass
from math import inf, isfinite, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import Outcomes


@dataclass(frozen=True)
class TestedInterval(Interval):
    p_value: float | None


def mean(values: ArrayLike, *, confidence: float = CONFIDENCE) -> Interval:
    values = np.asarray(values, np.float64)
    if not len(values):
        return Interval(None, -inf, inf)
    variance = variance_of_mean(values)
    return t_interval(float(values.mean()), variance, len(values) - 1, tail_of(confidence))


def mean_generation(outcomes: Outcomes, *, confidence: float = CONFIDENCE) -> Interval:
    """The generation at which runs end, solved or not. It covers poorly under 10 successes."""
    return mean(outcomes.generation, confidence=confidence)


@np.errstate(over="ignore", invalid="ignore")  # Regression errors can be huge, or infinite.
def mean_difference(
    baseline: ArrayLike, candidate: ArrayLike, *, confidence: float = CONFIDENCE
) -> TestedInterval:
    """The baseline's mean less the candidate's, with the two-sided p-value."""
    theirs, ours = np.asarray(baseline, np.float64), np.asarray(candidate, np.float64)
    if not (len(theirs) and len(ours)):
        return TestedInterval(None, -inf, inf, None)
    difference = float(theirs.mean() - ours.mean())
    a, b = variance_of_mean(theirs), variance_of_mean(ours)
    if min(len(theirs), len(ours)) < 2 or not 0 < a + b < inf:
        return TestedInterval(difference if isfinite(difference) else None, -inf, inf, None)
    freedom = 1 / ((a / (a + b)) ** 2 / (len(theirs) - 1) + (b / (a + b)) ** 2 / (len(ours) - 1))
    limits = t_interval(difference, a + b, freedom, tail_of(confidence))
    p_value = 2 * float(stdtr(freedom, -abs(difference) / sqrt(a + b)))
    return TestedInterval(difference, limits.low, limits.high, p_value)


def t_interval(estimate: float, variance: float, freedom: float, tail: float) -> Interval:
    if not isfinite(estimate):
        return Interval(None, -inf, inf)
    arm = -float(stdtrit(freedom, tail)) * sqrt(variance) if variance > 0 else inf
    return Interval(estimate, estimate - arm, estimate + arm)


def variance_of_mean(values: np.ndarray) -> float:
    return float(values.var(ddof=1)) / len(values) if np.ptp(values) else 0.0
