"""Combines two confidence intervals into one for their ratio or difference (MOVER).

An arm is the distance from an estimate to one of its confidence limits. Each arm of the result
joins one arm of each interval, usually as sqrt(x² + y²).
"""

from collections.abc import Callable
from math import exp, inf, log, sqrt

from gpengine.stats.effort import Effort
from gpengine.stats.interval import Interval

NEAR_CERTAIN = 0.9

JoinArms = Callable[[float, float], float]


def effort_join(*efforts: Effort, round_up: bool = False) -> JoinArms:
    """The rule that joins arms of computational efforts: sqrt(x² + xy + y²), or else x + y."""
    # Near certain success, or with R rounded, E moves in steps and its errors do not average out.
    if round_up or any(effort.successes >= NEAR_CERTAIN * effort.runs for effort in efforts):
        return lambda x, y: x + y
    return lambda x, y: inf if inf in (x, y) else sqrt(x**2 + x * y + y**2)


def divide(numerator: Interval, denominator: Interval, join: JoinArms) -> Interval:
    """The confidence interval for numerator / denominator.

    Opposing arms are joined on the log scale. If an estimate is missing or 0, opposite limits are
    divided instead.
    """
    if not (numerator.estimate and denominator.estimate):
        return Interval(
            0.0 if numerator.estimate == 0 and denominator.estimate else None,
            numerator.low / denominator.high,
            numerator.high / denominator.low if denominator.low else inf,
        )
    ratio = numerator.estimate / denominator.estimate
    down = join(
        log(numerator.estimate / numerator.low), log(denominator.high / denominator.estimate)
    )
    up = join(log(numerator.high / numerator.estimate), log(denominator.estimate / denominator.low))
    return Interval(ratio, ratio / exp(down), ratio * exp(up))


def subtract(first: Interval, second: Interval, join: JoinArms) -> Interval:
    """The confidence interval for first - second, from their opposing arms."""
    if first.estimate is None or second.estimate is None:
        return Interval(None, first.low - second.high, first.high - second.low)
    difference = first.estimate - second.estimate
    down = join(first.estimate - first.low, second.high - second.estimate)
    up = join(first.high - first.estimate, second.estimate - second.low)
    return Interval(difference, difference - down, difference + up)
