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
    """A confidence interval with the p-value of its test, or None if there can be no test."""

    p_value: float | None


def mean(values: ArrayLike, *, confidence: float = CONFIDENCE) -> Interval:
    """The sample mean, with Student's t interval."""
    values = np.asarray(values, np.float64)
    if not len(values):
        return Interval(None, -inf, inf)
    variance = variance_of_mean(values)
    return t_interval(float(values.mean()), variance, len(values) - 1, tail_of(confidence))


def mean_generation(outcomes: Outcomes, *, confidence: float = CONFIDENCE) -> Interval:
    """The mean generation at which runs end, solved or not. Coverage is poor under 10 successes."""
    return mean(outcomes.generation, confidence=confidence)


@np.errstate(over="ignore", invalid="ignore")  # Regression errors can be huge, or infinite.
def mean_difference(
    baseline: ArrayLike, candidate: ArrayLike, *, confidence: float = CONFIDENCE
) -> TestedInterval:
    """The baseline's mean minus the candidate's, with Welch's interval and two-sided p-value."""
    baseline, candidate = np.asarray(baseline, np.float64), np.asarray(candidate, np.float64)
    if not (len(baseline) and len(candidate)):
        return TestedInterval(None, -inf, inf, None)
    difference = float(baseline.mean() - candidate.mean())
    baseline_variance, candidate_variance = variance_of_mean(baseline), variance_of_mean(candidate)
    variance = baseline_variance + candidate_variance
    if min(len(baseline), len(candidate)) < 2 or not 0 < variance < inf:
        return TestedInterval(difference if isfinite(difference) else None, -inf, inf, None)
    freedom = 1 / (
        (baseline_variance / variance) ** 2 / (len(baseline) - 1)
        + (candidate_variance / variance) ** 2 / (len(candidate) - 1)
    )
    return _t_test(difference, variance, freedom, confidence)


@np.errstate(over="ignore", invalid="ignore")
def paired_mean_difference(
    baseline: ArrayLike, candidate: ArrayLike, *, confidence: float = CONFIDENCE
) -> TestedInterval:
    """`mean_difference` by the paired t test, for values that match one to one."""
    differences = np.subtract(baseline, candidate)
    difference, variance = float(differences.mean()), variance_of_mean(differences)
    if not 0 < variance < inf:
        return TestedInterval(difference if isfinite(difference) else None, -inf, inf, None)
    return _t_test(difference, variance, len(differences) - 1, confidence)


def _t_test(
    difference: float, variance: float, freedom: float, confidence: float
) -> TestedInterval:
    limits = t_interval(difference, variance, freedom, tail_of(confidence))
    p_value = 2 * float(stdtr(freedom, -abs(difference) / sqrt(variance)))
    return TestedInterval(difference, limits.low, limits.high, p_value)


def t_interval(estimate: float, variance: float, freedom: float, tail: float) -> Interval:
    """estimate ± t sqrt(variance), where t has `freedom` degrees of freedom."""
    if not isfinite(estimate):
        return Interval(None, -inf, inf)
    half_width = -float(stdtrit(freedom, tail)) * sqrt(variance) if variance > 0 else inf
    return Interval(estimate, estimate - half_width, estimate + half_width)


def variance_of_mean(values: np.ndarray) -> float:
    """The squared standard error s² / n. It is exactly 0 if all values are equal."""
    return float(values.var(ddof=1)) / len(values) if len(values) > 1 and np.ptp(values) else 0.0
