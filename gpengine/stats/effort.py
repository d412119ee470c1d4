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
    """E, the generation j and the cost of a run that give it, and the successes by then."""

    generation: int | None
    cost: float | None
    successes: int
    runs: int
    # Whether the lower limit is the most that so few runs can show, whatever their results.
    limited_by_runs: bool = False

    @property
    def rests_on_few(self) -> bool:
        return 0 < self.successes < FEW_SUCCESSES


def computational_effort(
    outcomes: Outcomes,
    *,
    method: str = Method.STRICT,
    z: float = Z,
    confidence: float = CONFIDENCE,
    round_up: bool = False,
) -> Effort:
    """E: the least c R(share of runs solved at cost c or less), over all costs c.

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
    """Each cost c at which a run was solved, and I = c R(share solved at c or less)."""
    curve = outcomes.success_curve
    return curve.cost, Restarts(z, round_up).effort(
        curve.cost, curve.successes / max(curve.runs, 1)
    )


def effort_of(
    curve: SuccessCurve, restarts: Restarts, tail: float, limits: Limits = LIMITS[Method.STRICT]
) -> Effort:
    unseen = unseen_minimum(curve, restarts, tail) if curve.runs else 0.0
    if not len(curve.cost):
        return Effort(None, unseen, inf, generation=None, cost=None, successes=0, runs=curve.runs)
    efforts = restarts.effort(curve.cost, curve.successes / curve.runs)
    # The earliest wins a tie, also when rounding error has hidden it.
    minimum = Minimum(curve, int(np.argmax(efforts <= efforts.min() * (1 + 1e-12))), restarts)
    estimate, (low, high) = float(efforts[minimum.position]), limits(minimum, tail)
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
