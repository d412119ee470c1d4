"""An interval for the ratio or difference of two estimates, from the arms of their own (MOVER)."""

from collections.abc import Callable
from math import exp, inf, log, sqrt

from gpengine.stats.effort import Effort
from gpengine.stats.interval import Interval

NEAR_CERTAIN = 0.9

JoinArms = Callable[[float, float], float]


def effort_join(*efforts: Effort, round_up: bool = False) -> JoinArms:
    # Near certain success, or with R rounded, E moves in steps and its errors do not average out.
    if round_up or any(effort.successes >= NEAR_CERTAIN * effort.runs for effort in efforts):
        return lambda x, y: x + y
    return lambda x, y: inf if inf in (x, y) else sqrt(x**2 + x * y + y**2)


def divide(top: Interval, bottom: Interval, join: JoinArms) -> Interval:
    """Join the opposing arms on the log scale or, lacking an estimate, divide opposite limits."""
    if not (top.estimate and bottom.estimate):
        return Interval(
            0.0 if top.estimate == 0 and bottom.estimate else None,
            top.low / bottom.high,
            top.high / bottom.low if bottom.low else inf,
        )
    ratio = top.estimate / bottom.estimate
    down = join(log(top.estimate / top.low), log(bottom.high / bottom.estimate))
    up = join(log(top.high / top.estimate), log(bottom.estimate / bottom.low))
    return Interval(ratio, ratio / exp(down), ratio * exp(up))


def subtract(first: Interval, second: Interval, join: JoinArms) -> Interval:
    if first.estimate is None or second.estimate is None:
        return Interval(None, first.low - second.high, first.high - second.low)
    difference = first.estimate - second.estimate
    down = join(first.estimate - first.low, second.high - second.estimate)
    up = join(first.high - first.estimate, second.estimate - second.low)
    return Interval(difference, difference - down, difference + up)
