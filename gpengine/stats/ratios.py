"""Ratios between two experiments. Above 1 always means that the candidate is better."""

from math import hypot

from gpengine.stats.arms import divide, effort_join
from gpengine.stats.effort import computational_effort
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.options import Method
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import exact
from gpengine.stats.published import beta_effort_ratio
from gpengine.stats.restarts import Restarts, Z
from gpengine.stats.running_time import success_effort


def effort_ratio(
    baseline: Outcomes,
    candidate: Outcomes,
    *,
    method: str = Method.STRICT,
    z: float = Z,
    confidence: float = CONFIDENCE,
    round_up: bool = False,
) -> Interval:
    """The baseline's minimum computational effort over the candidate's.

    The method "beta" is Walker's, by simulation. Any other joins the arms of that method's
    intervals for E.
    """
    theirs, ours = (
        computational_effort(side, method=method, z=z, confidence=confidence, round_up=round_up)
        for side in (baseline, candidate)
    )
    if method == "beta":
        return beta_effort_ratio(theirs, ours, Restarts(z, round_up), tail_of(confidence))
    return divide(theirs, ours, effort_join(theirs, ours, round_up=round_up))


def success_effort_ratio(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The baseline's success effort over the candidate's."""
    theirs, ours = (success_effort(side, confidence=confidence) for side in (baseline, candidate))
    return divide(theirs, ours, hypot)


def efficiency_ratio(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The candidate's final success proportion over the baseline's."""
    tail = tail_of(confidence)
    theirs, ours = (exact(side.successes, side.runs, tail) for side in (baseline, candidate))
    return divide(ours, theirs, hypot)
