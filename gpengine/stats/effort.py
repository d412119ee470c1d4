"""Koza's minimum computational effort."""

from dataclasses import dataclass
from math import inf, log
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpengine.errors import InputError
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import exact_lower, exact_upper

Z = 0.99
FEW_SUCCESSES = 10


@dataclass(frozen=True)
class Effort(Interval):
    """E, the generation j that gives it, and the successes by j among the runs."""

    generation: int | None
    successes: int
    runs: int

    @property
    def rests_on_few(self) -> bool:
        return 0 < self.successes < FEW_SUCCESSES


def runs_needed(proportion: ArrayLike, z: float = Z) -> NDArray[Any]:
    """R(p) = ln(1 - z) / ln(1 - p): the runs that find a solution with probability z."""
    if not 0 < z < 1:
        raise InputError(f"z must be between 0 and 1, not {z}")
    with np.errstate(divide="ignore"):
        return np.abs(np.log1p(-z) / np.log1p(-np.minimum(proportion, z)))


def computational_effort(
    outcomes: Outcomes, *, method: str = "robust", z: float = Z, confidence: float = CONFIDENCE
) -> Effort:
    """E: the least c R(share of runs solved at cost c or less), over all costs c.

    >>> runs = Outcomes([True] * 491 + [False] * 9, [4] * 491 + [50] * 9, population=500)
    >>> round(computational_effort(runs).estimate)
    2866
    """
    if method != "robust":
        raise InputError(f'the method must be "robust", not "{method}"')
    tail, runs, curve = tail_of(confidence), outcomes.runs, outcomes.success_curve
    if not outcomes.successes:
        low = outcomes.least_cost * float(runs_needed(exact_upper(0, runs, tail), z))
        return Effort(None, low, inf, generation=None, successes=0, runs=runs)

    efforts = curve.cost * runs_needed(curve.successes / runs, z)
    j = int(np.argmin(efforts))
    # The least of many noisy efforts is too low, so the upper limit spends a smaller error rate.
    looks = max(4, round(2 * log(len(curve.cost))))
    highs = curve.cost * runs_needed(exact_lower(curve.successes, runs, tail / looks), z)
    lows = curve.cost * runs_needed(exact_upper(curve.successes, runs, tail), z)
    return Effort(
        estimate=float(efforts[j]),
        low=float(lows[curve.successes >= 0.75 * curve.successes[j]].min()),
        high=float(highs.min()),
        generation=int(curve.generation[j]),
        successes=int(curve.successes[j]),
        runs=runs,
    )
