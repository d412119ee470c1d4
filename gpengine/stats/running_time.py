"""Success effort, also known as expected running time."""

from math import hypot, inf, sqrt

from scipy.special import fdtri, stdtrit

from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import CostTotals, Outcomes


def success_effort(outcomes: Outcomes, *, confidence: float = CONFIDENCE) -> Interval:
    """The total cost of all runs, divided by the successes.

    That is the mean cost of a solved run plus the cost of failures for each success. The
    interval finds limits for the two parts and combines their arms.
    """
    return success_effort_of(outcomes.totals, tail_of(confidence))


def success_effort_of(totals: CostTotals, tail: float) -> Interval:
    """`success_effort` from sums of costs. `tail` is the error rate of each confidence limit."""
    successes, failure_cost = totals.successes, _failure_cost_per_success(totals, tail)
    if failure_cost.estimate is None:
        return Interval(
            None, max(failure_cost.low, totals.least_cost) if totals.failed_cost else 0.0, inf
        )

    mean, arm = totals.solved_cost / successes, inf
    if successes > 1:
        variance = max(totals.solved_squares - successes * mean**2, 0) / (successes - 1)
        arm = -stdtrit(successes - 1, tail) * sqrt(variance / successes)
    # A share this large of solved runs could be much cheaper, and none of them have been seen.
    unseen_share = 1 - tail ** (1 / successes)
    down = min(hypot(arm, mean * unseen_share), mean - totals.least_cost)
    up = min(arm, totals.greatest_cost - mean)
    estimate = mean + failure_cost.estimate
    return Interval(
        estimate,
        estimate - hypot(down, failure_cost.estimate - failure_cost.low),
        estimate + hypot(up, failure_cost.high - failure_cost.estimate),
    )


def _failure_cost_per_success(totals: CostTotals, tail: float) -> Interval:
    """The total cost of the failed runs, divided by the successes.

    The limits are exact F limits for the odds of failure, with each failure weighted by its cost.
    """
    successes, greatest = totals.successes, totals.greatest_cost
    total, squares = totals.failed_cost, totals.failed_squares
    low = 0.0
    if total:
        low = total / (successes + 1) * fdtri(2 * total**2 / squares, 2 * successes + 2, tail)
    if not successes:
        return Interval(None, float(low), inf)
    padded, padded_squares = total + greatest, squares + greatest**2
    high = padded / successes * fdtri(2 * padded**2 / padded_squares, 2 * successes, 1 - tail)
    return Interval(total / successes, float(low), float(high))
