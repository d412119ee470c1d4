"""Ratios between two experiments. Above 1 always means that the candidate is better."""

from collections.abc import Callable
from math import exp, hypot, inf, log, sqrt

from gpengine.stats.effort import Z, computational_effort
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import exact
from gpengine.stats.success_effort import success_effort

NEAR_CERTAIN = 0.9

JoinArms = Callable[[float, float], float]


def effort_ratio(
    baseline: Outcomes, candidate: Outcomes, *, z: float = Z, confidence: float = CONFIDENCE
) -> Interval:
    """The baseline's minimum computational effort over the candidate's."""
    efforts = [
        computational_effort(side, z=z, confidence=confidence) for side in (baseline, candidate)
    ]
    # Near certain success E moves in whole generations, and its errors do not average out.
    if any(effort.successes >= NEAR_CERTAIN * effort.runs for effort in efforts):
        return _divide(efforts[0], efforts[1], lambda x, y: x + y)
    return _divide(efforts[0], efforts[1], lambda x, y: sqrt(x**2 + x * y + y**2))


def success_effort_ratio(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The baseline's success effort over the candidate's."""
    return _divide(
        success_effort(baseline, confidence=confidence),
        success_effort(candidate, confidence=confidence),
        hypot,
    )


def efficiency_ratio(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The candidate's final success proportion over the baseline's."""
    tail = tail_of(confidence)
    return _divide(
        exact(candidate.successes, candidate.runs, tail),
        exact(baseline.successes, baseline.runs, tail),
        hypot,
    )


def _divide(top: Interval, bottom: Interval, join: JoinArms) -> Interval:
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
