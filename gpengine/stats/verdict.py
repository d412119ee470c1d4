"""Deciding which of two experiments is better, with the chance of a false winner held down."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import log, sqrt

from scipy.special import ndtr

from gpengine.stats.analysis import Analysis
from gpengine.stats.interval import Interval
from gpengine.stats.measures import Measure, usable_measure
from gpengine.stats.outcomes import Outcomes

# The sequential boundary is at its tightest at a few times this many runs.
BOUNDARY_RUNS = 50
# Below this, one minus an error rate cannot be told from one.
LEAST_ERROR_RATE = 1e-12


class Finding(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    INCONCLUSIVE = "inconclusive"
    NONE = "none"


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    measure: Measure
    interval: Interval  # At the analysis's confidence.
    guarded: Interval  # Widened for watching and for the family. The finding rests on this.


def judge(
    baseline: Outcomes,
    candidate: Outcomes,
    *,
    at_planned_end: bool,
    family_size: int = 1,
    measure: Measure = Measure.EFFORT,
    analysis: Analysis = Analysis(),
) -> Verdict:
    """Whether the candidate is better than the baseline.

    `at_planned_end` says that both have exactly the runs that were chosen before any was seen.
    `family_size` counts the candidates that are put against this baseline.
    """
    measure = usable_measure(measure, baseline, candidate)
    runs = min(baseline.runs, candidate.runs)
    interval = measure.between(baseline, candidate, analysis)
    if not runs or (measure is Measure.FINAL_ERROR and interval.estimate is None):
        return Verdict(Finding.NONE, measure, interval, interval)

    # Half of the error rate goes to the look at the planned end, and half to all other looks.
    alpha = (1 - analysis.confidence) / family_size
    error_rate = alpha / 2 if at_planned_end else _sequential_error_rate(alpha, runs, measure)
    confidence = 1 - max(error_rate, LEAST_ERROR_RATE)
    guarded = measure.between(baseline, candidate, replace(analysis, confidence=confidence))
    return Verdict(_finding(guarded, measure), measure, interval, guarded)


def _sequential_error_rate(alpha: float, runs: int, measure: Measure) -> float:
    """The two-sided error rate of one look, on a normal-mixture boundary."""
    # The effort ratio's interval is wider than it needs to be, so its boundary can be nearer.
    level = 2 * alpha if measure is Measure.EFFORT else alpha
    boundary = sqrt((1 + BOUNDARY_RUNS / runs) * log((1 + runs / BOUNDARY_RUNS) / level**2))
    return min(2 * float(ndtr(-boundary)), alpha / 2)


def _finding(guarded: Interval, measure: Measure) -> Finding:
    if guarded.low > measure.even:
        return Finding.BETTER
    if guarded.high < measure.even:
        return Finding.WORSE
    return Finding.INCONCLUSIVE
