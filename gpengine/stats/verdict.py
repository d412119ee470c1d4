"""Deciding which of two experiments is better, with the chance of a false winner held down."""

from dataclasses import dataclass
from enum import StrEnum
from math import log, sqrt

from scipy.special import ndtr

from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.interval import Interval
from gpengine.stats.measures import Measure, usable_measure
from gpengine.stats.outcomes import Outcomes

# The sequential boundary is at its tightest at a few times this many runs.
BOUNDARY_RUNS = 50
# Below this, one minus an error rate cannot be told from one.
LEAST_ERROR_RATE = 1e-12
LEAST_STEP = 10
STEP_SHARE = 0.05


class Finding(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    EQUIVALENT = "equivalent"
    INCONCLUSIVE = "inconclusive"
    NONE = "none"


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    measure: Measure
    interval: Interval  # At the analysis's confidence.
    guarded: Interval  # Widened for watching and for the family. The finding rests on this.

    def answers(self, wanted: Measure) -> bool:
        """Final error stands in while nothing is solved, but answers no question of effort."""
        if self.measure.is_error and not wanted.is_error:
            return False
        return self.finding not in (Finding.INCONCLUSIVE, Finding.NONE)


def judge(
    baseline: Outcomes,
    candidate: Outcomes,
    *,
    at_planned_end: bool,
    family_size: int = 1,
    measure: Measure = Measure.EFFORT,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> Verdict:
    """Whether the candidate is better than the baseline.

    `at_planned_end` says that both have exactly the runs that were chosen before any was seen.
    `family_size` counts the candidates that are put against this baseline.
    """
    measure = usable_measure(measure, baseline, candidate)
    runs = min(baseline.runs, candidate.runs)
    interval = measure.between(baseline, candidate, analysis)
    if not runs or (measure.is_error and interval.estimate is None):
        return Verdict(Finding.NONE, measure, interval, interval)

    rate = error_rate(runs, at_planned_end, family_size, measure, analysis)
    guarded = measure.between(baseline, candidate, analysis, confidence=1 - rate)
    return Verdict(_finding(guarded, measure, analysis.margin), measure, interval, guarded)


def error_rate(
    runs: int, at_planned_end: bool, family_size: int, measure: Measure, analysis: Analysis
) -> float:
    """The two-sided error rate of one look, at so many runs a side.

    Half of the whole rate goes to the look at the planned end. All other looks share the rest,
    on a normal-mixture boundary.
    """
    alpha = (1 - analysis.confidence) / family_size
    # The effort ratio's interval is wider than it needs to be, so its boundary can be nearer.
    level = 2 * alpha if measure is Measure.EFFORT else alpha
    boundary = sqrt((1 + BOUNDARY_RUNS / runs) * log((1 + runs / BOUNDARY_RUNS) / level**2))
    rate = alpha / 2 if at_planned_end else min(2 * float(ndtr(-boundary)), alpha / 2)
    return max(rate, LEAST_ERROR_RATE)


def next_look(runs: int, cap: int) -> int:
    """The runs a side at which an undecided pair is judged next."""
    return min(runs + max(LEAST_STEP, round(runs * STEP_SHARE)), cap)


def _finding(guarded: Interval, measure: Measure, margin: float | None) -> Finding:
    if guarded.low > measure.even:
        return Finding.BETTER
    if guarded.high < measure.even:
        return Finding.WORSE
    if margin and not measure.is_error and guarded.is_within(margin):
        return Finding.EQUIVALENT
    return Finding.INCONCLUSIVE
