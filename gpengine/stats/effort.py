"""Koza's minimum computational effort."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpengine.errors import InputError
from gpengine.stats.effort_limits import LIMITS, Limits, Minimum, unseen_minimum
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.options import Method
from gpengine.stats.outcomes import Outcomes, SuccessCurve
from gpengine.stats.restarts import Restarts, Z

FEW_SUCCESSES = 10


@dataclass(frozen=True)
class Effort(Interval):
    """A computational effort E with its confidence interval, and where the minimum lies.

    That is the generation j, the cost of a run up to j, and the successes by then.
    """

    generation: int | None
    cost: float | None
    successes: int
    runs: int
    # Whether the lower limit is the most that so few runs can show, whatever their results.
    limited_by_runs: bool = False

    @property
    def rests_on_few(self) -> bool:
        """Whether the estimate comes from fewer than `FEW_SUCCESSES` successes."""
        return 0 < self.successes < FEW_SUCCESSES


def computational_effort(
    outcomes: Outcomes,
    *,
    method: str = Method.STRICT,
    z: float = Z,
    confidence: float = CONFIDENCE,
    round_up: bool = False,
) -> Effort:
    """Koza's minimum computational effort E, with a confidence interval.

    E is the least c R(P(c)) over all costs c, where P(c) is the proportion of runs solved at cost c
    or less, and R(p) = ln(1 - z) / ln(1 - p) is the number of runs needed.

    >>> runs = Outcomes([True] * 491 + [False] * 9, [4] * 491 + [50] * 9, population=500)
    >>> effort = computational_effort(runs, method="wilson")
    >>> round(effort.estimate), round(effort.low), round(effort.high)
    (2866, 2500, 3400)
    """
    if method not in LIMITS:
        raise InputError(f'the method must be one of {", ".join(Method)}, not "{method}"')
    curve, restarts = outcomes.success_curve, Restarts(z, round_up)
    return effort_of(curve, restarts, tail_of(confidence), LIMITS[Method(method)])


def individuals_to_process(
    outcomes: Outcomes, *, z: float = Z, round_up: bool = False
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each cost c at which a run was solved, and Koza's I = c R(proportion solved by c)."""
    curve = outcomes.success_curve
    proportions = curve.successes / max(curve.runs, 1)
    return curve.cost, Restarts(z, round_up).effort(curve.cost, proportions)


def effort_of(
    curve: SuccessCurve, restarts: Restarts, tail: float, limits: Limits = LIMITS[Method.STRICT]
) -> Effort:
    """`computational_effort` from a success curve. `limits` is the interval method."""
    unseen = unseen_minimum(curve, restarts, tail) if curve.runs else 0.0
    if not len(curve.cost):
        return Effort(None, unseen, inf, generation=None, cost=None, successes=0, runs=curve.runs)
    efforts = restarts.effort(curve.cost, curve.successes / curve.runs)
    # The earliest wins a tie, also when rounding error has hidden it.
    position = int(np.argmax(efforts <= efforts.min() * (1 + 1e-12)))
    minimum = Minimum(curve, position, restarts)
    estimate = float(efforts[position])
    low, high = limits(minimum, tail)
    return Effort(
        estimate,
        low,
        high,
        generation=int(curve.generation[minimum.position]),
        cost=float(curve.cost[minimum.position]),
        successes=minimum.successes,
        runs=curve.runs,
        limited_by_runs=low == unseen < estimate,
    )
