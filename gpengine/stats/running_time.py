"""Success effort, also known as expected running time."""

from math import hypot, inf, sqrt

from scipy.special import fdtri, stdtrit

from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import Outcomes


def success_effort(outcomes: Outcomes, *, confidence: float = CONFIDENCE) -> Interval:
    """The total cost of all runs, divided by the successes.

    That is the mean cost of a solved run plus the cost of failures for each success. The
    interval finds limits for the two parts and combines their arms.
    """
    tail, successes = tail_of(confidence), outcomes.successes
    waste = _waste_per_success(outcomes, tail)
    if waste.estimate is None:
        return Interval(None, max(waste.low, outcomes.least_cost), inf)

    costs = outcomes.cost[outcomes.solved]
    mean, arm = float(costs.mean()), inf
    if successes > 1:
        arm = -stdtrit(successes - 1, tail) * costs.std(ddof=1) / sqrt(successes)
    # A share this large of solved runs could be much cheaper, and none of them have been seen.
    unseen_share = 1 - tail ** (1 / successes)
    down = min(hypot(arm, mean * unseen_share), mean - outcomes.least_cost)
    up = min(arm, outcomes.greatest_cost - mean)
    estimate = mean + waste.estimate
    return Interval(
        estimate,
        estimate - hypot(down, waste.estimate - waste.low),
        estimate + hypot(up, waste.high - waste.estimate),
    )


def _waste_per_success(outcomes: Outcomes, tail: float) -> Interval:
    """Exact limits for the odds of failure, with each failure weighted by its cost."""
    successes, greatest = outcomes.successes, outcomes.greatest_cost
    costs = outcomes.cost[~outcomes.solved]
    total, squares = float(costs.sum()), float((costs**2).sum())
    low = 0.0
    if total:
        low = total / (successes + 1) * fdtri(2 * total**2 / squares, 2 * successes + 2, tail)
    if not successes:
        return Interval(None, float(low), inf)
    padded, padded_squares = total + greatest, squares + greatest**2
    high = padded / successes * fdtri(2 * padded**2 / padded_squares, 2 * successes, 1 - tail)
    return Interval(total / successes, float(low), float(high))
