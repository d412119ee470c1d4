"""Differences between two experiments. Above 0 always means that the candidate is better."""

from math import hypot

from gpengine.stats.arms import effort_join, subtract
from gpengine.stats.effort import computational_effort
from gpengine.stats.interval import CONFIDENCE, Interval
from gpengine.stats.options import Method
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import success_proportion
from gpengine.stats.restarts import Z
from gpengine.stats.running_time import success_effort


def effort_difference(
    baseline: Outcomes,
    candidate: Outcomes,
    *,
    method: str = Method.STRICT,
    z: float = Z,
    confidence: float = CONFIDENCE,
    round_up: bool = False,
) -> Interval:
    """The baseline's minimum computational effort minus the candidate's."""
    efforts = [
        computational_effort(side, method=method, z=z, confidence=confidence, round_up=round_up)
        for side in (baseline, candidate)
    ]
    return subtract(efforts[0], efforts[1], effort_join(*efforts, round_up=round_up))


def success_effort_difference(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The baseline's success effort minus the candidate's."""
    baseline_effort = success_effort(baseline, confidence=confidence)
    candidate_effort = success_effort(candidate, confidence=confidence)
    return subtract(baseline_effort, candidate_effort, hypot)


def success_difference(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The candidate's final success proportion minus the baseline's, by Newcombe's method."""
    baseline_proportion = success_proportion(baseline, confidence=confidence)
    candidate_proportion = success_proportion(candidate, confidence=confidence)
    return subtract(candidate_proportion, baseline_proportion, hypot)
