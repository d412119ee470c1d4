"""Ratios between two experiments. Above 1 always means that the candidate is better."""

from math import hypot

from gpengine.stats.arms import divide, effort_join
from gpengine.stats.beta_ratios import beta_effort_ratio
from gpengine.stats.effort import computational_effort
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.options import Method
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import exact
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
    baseline_effort, candidate_effort = (
        computational_effort(side, method=method, z=z, confidence=confidence, round_up=round_up)
        for side in (baseline, candidate)
    )
    if method == "beta":
        restarts = Restarts(z, round_up)
        return beta_effort_ratio(baseline_effort, candidate_effort, restarts, tail_of(confidence))
    join = effort_join(baseline_effort, candidate_effort, round_up=round_up)
    return divide(baseline_effort, candidate_effort, join)


def success_effort_ratio(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The baseline's success effort over the candidate's."""
    baseline_effort = success_effort(baseline, confidence=confidence)
    candidate_effort = success_effort(candidate, confidence=confidence)
    return divide(baseline_effort, candidate_effort, hypot)


def efficiency_ratio(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The candidate's final success proportion over the baseline's."""
    tail = tail_of(confidence)
    baseline_proportion = exact(baseline.successes, baseline.runs, tail)
    candidate_proportion = exact(candidate.successes, candidate.runs, tail)
    return divide(candidate_proportion, baseline_proportion, hypot)
