"""Decides which of two experiments is better, while controlling the rate of false positives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from math import log, sqrt

from scipy.special import ndtr

from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.contrast import Contrast, usable_measure
from gpengine.stats.equal_cost import MAX_OVERSPEND, Pair
from gpengine.stats.interval import Interval
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.strata import RateRatio

# The sequential boundary is at its tightest at a few times this many runs.
BOUNDARY_RUNS = 50
# Below this, one minus an error rate cannot be told from one.
MIN_ALPHA = 1e-12
MIN_STEP = 10
STEP_SHARE = 0.05


class Finding(StrEnum):
    """The conclusion about the candidate. NONE means that there are no runs to compare."""

    BETTER = "better"
    WORSE = "worse"
    EQUIVALENT = "equivalent"
    INCONCLUSIVE = "inconclusive"
    NONE = "none"


@dataclass(frozen=True)
class Verdict:
    """The result of a comparison: the finding, and the measure and intervals behind it."""

    finding: Finding
    measure: Measure
    interval: Interval  # At the analysis's confidence.
    guarded: Interval  # Widened for repeated looks and multiple comparisons. It gives the finding.
    costs: tuple[float, ...] = ()  # Where errors or successes were compared, in rising order.
    overspend: float | None = None  # The side that is ahead spent this many times as much.
    paired_splits: int = 0  # If errors were compared in pairs, the number of shared splits.

    def answers(self, wanted: Measure) -> bool:
        """Whether this settles the wanted measure, so that no more runs are needed.

        A verdict on an error, standing in for an effort, settles no question of effort.
        """
        if self.measure.is_error and not wanted.is_error:
            return False
        return bool(self.overspend) or self.finding not in (Finding.INCONCLUSIVE, Finding.NONE)


def judge(
    baseline: Outcomes,
    candidate: Outcomes,
    *,
    at_planned_end: bool,
    family_size: int = 1,
    measure: Measure = DEFAULT_MEASURE,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> Verdict:
    """Decide whether the candidate is better than the baseline.

    `at_planned_end` says that both have exactly the runs that were chosen before any was seen.
    `family_size` counts the candidates that are put against this baseline.
    """
    return judge_strata([(baseline, candidate)], at_planned_end, family_size, measure, analysis)


def judge_strata(
    strata: Sequence[Pair],
    at_planned_end: bool,
    family_size: int = 1,
    measure: Measure = DEFAULT_MEASURE,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> Verdict:
    """One verdict on several (baseline, candidate) pairs, no two of which share a run."""
    measure = usable_measure(Measure(measure), strata)
    contrast = Contrast(strata, measure, analysis)
    interval = contrast.interval()
    if not contrast.strata:
        return Verdict(Finding.NONE, measure, interval, interval)

    rate = _alpha_for(contrast, at_planned_end, family_size, analysis)
    guarded = contrast.interval(confidence=1 - rate)
    finding = _finding(guarded, measure, analysis.margin)
    verdict = Verdict(
        finding, measure, interval, guarded, contrast.costs, paired_splits=contrast.paired_splits
    )
    if finding in (Finding.BETTER, Finding.WORSE):
        overspend = contrast.overspend(winner=int(finding is Finding.BETTER))
        if overspend > MAX_OVERSPEND:
            return replace(verdict, finding=Finding.INCONCLUSIVE, overspend=overspend)
    return verdict


def alpha_for_look(
    runs: int, at_planned_end: bool, family_size: int, measure: Measure, analysis: Analysis
) -> float:
    """The two-sided error rate of one look at the results, with `runs` runs on each side.

    Half of the whole rate goes to the look at the planned end. All other looks share the rest,
    on a normal-mixture boundary.
    """
    alpha = (1 - analysis.confidence) / family_size
    # The effort ratio's interval is wider than it needs to be, so its boundary can be nearer.
    level = 2 * alpha if measure is Measure.EFFORT else alpha
    boundary = sqrt((1 + BOUNDARY_RUNS / runs) * log((1 + runs / BOUNDARY_RUNS) / level**2))
    rate = alpha / 2 if at_planned_end else min(2 * float(ndtr(-boundary)), alpha / 2)
    return max(rate, MIN_ALPHA)


def next_look(runs: int, cap: int) -> int:
    """The number of runs on each side at which an undecided pair is judged next."""
    return min(runs + max(MIN_STEP, round(runs * STEP_SHARE)), cap)


def _alpha_for(
    contrast: Contrast, at_planned_end: bool, family_size: int, analysis: Analysis
) -> float:
    measure = contrast.measure
    if contrast.is_stratified and not measure.is_error and not at_planned_end:
        # The run count does not measure the information here, since a stratum may have no success.
        alpha = (1 - analysis.confidence) / family_size
        ratio = RateRatio(contrast.strata, per_run=measure is Measure.EFFICIENCY)
        return max(min(ratio.sequential_alpha(alpha), alpha / 2), MIN_ALPHA)
    runs = sum(min(baseline.runs, candidate.runs) for baseline, candidate in contrast.strata)
    return alpha_for_look(
        contrast.paired_splits or runs, at_planned_end, family_size, measure, analysis
    )


def _finding(guarded: Interval, measure: Measure, margin: float | None) -> Finding:
    if guarded.low > measure.null_value:
        return Finding.BETTER
    if guarded.high < measure.null_value:
        return Finding.WORSE
    if margin and not measure.is_error and guarded.is_within(margin):
        return Finding.EQUIVALENT
    return Finding.INCONCLUSIVE
