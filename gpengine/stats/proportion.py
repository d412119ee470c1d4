"""The success proportion, and the binomial confidence intervals that other measures build on."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainccinv, betaincinv, ndtri

from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import Outcomes


def success_proportion(
    outcomes: Outcomes, generation: int | None = None, *, confidence: float = CONFIDENCE
) -> Interval:
    """P(i): the proportion of runs solved by generation i, or at all, with Wilson's interval."""
    solved = outcomes.solved
    if generation is not None:
        solved = solved & (outcomes.generation <= generation)
    return wilson(int(np.count_nonzero(solved)), outcomes.runs, tail_of(confidence))


def wilson(successes: float, runs: float, tail: float) -> Interval:
    """Wilson's score interval, with no continuity correction.

    For k successes in n runs, it is (k + z²/2 ± z sqrt(k (n - k) / n + z²/4)) / (n + z²).
    """
    if runs == 0:
        return Interval(None, 0.0, 1.0)
    z = -float(ndtri(tail))
    centre = (successes + z**2 / 2) / (runs + z**2)
    half_width = z * sqrt(successes * (runs - successes) / runs + z**2 / 4) / (runs + z**2)
    low = centre - half_width if successes > 0 else 0.0
    high = centre + half_width if successes < runs else 1.0
    return Interval(successes / runs, low, high)


def exact(successes: float, runs: int, tail: float) -> Interval:
    """The Clopper-Pearson interval."""
    low, high = exact_lower(successes, runs, tail), exact_upper(successes, runs, tail)
    return Interval(successes / runs if runs else None, float(low), float(high))


def exact_lower(successes: ArrayLike, runs: int, tail: float) -> NDArray[Any]:
    """The Clopper-Pearson lower limit: the `tail` quantile of Beta(k, n - k + 1), or 0 at k = 0."""
    k = np.asarray(successes)
    return np.where(k > 0, betaincinv(np.where(k > 0, k, 1), runs - k + 1, tail), 0.0)


def exact_upper(successes: ArrayLike, runs: int, tail: float) -> NDArray[Any]:
    """The Clopper-Pearson upper limit: the 1 - `tail` quantile of Beta(k + 1, n - k), or 1."""
    k = np.asarray(successes)
    return np.where(k < runs, betainccinv(k + 1, np.where(k < runs, runs - k, 1), tail), 1.0)
