"""The measures that a verdict can rest on. For each, a higher value favours the candidate."""

from enum import StrEnum

lazy from gpengine.stats.analysis import Analysis
lazy from gpengine.stats.interval import Interval
lazy from gpengine.stats.outcomes import Outcomes
lazy from gpengine.stats.ranks import chance_of_lower
lazy from gpengine.stats.ratios import efficiency_ratio, effort_ratio, success_effort_ratio


class Measure(StrEnum):
    EFFORT = "effort_ratio"
    SUCCESS_EFFORT = "success_effort_ratio"
    EFFICIENCY = "efficiency_ratio"
    FINAL_ERROR = "final_error"
    TEST_ERROR = "test_error"

    @property
    def is_error(self) -> bool:
        """Whether it is the chance of a lower error, and not a ratio."""
        return self in (Measure.FINAL_ERROR, Measure.TEST_ERROR)

    @property
    def even(self) -> float:
        """The value at which neither side is better."""
        return 0.5 if self.is_error else 1.0

    def between(
        self, baseline: Outcomes, candidate: Outcomes, analysis: Analysis, confidence: float = 0
    ) -> Interval:
        """The measure's interval, at the analysis's confidence unless another is given."""
        confidence = confidence or analysis.confidence
        match self:
            case Measure.EFFORT:
                return effort_ratio(
                    baseline,
                    candidate,
                    method=analysis.method_for_pairs,
                    z=analysis.z,
                    confidence=confidence,
                    round_up=analysis.round_up,
                )
            case Measure.SUCCESS_EFFORT:
                return success_effort_ratio(baseline, candidate, confidence=confidence)
            case Measure.EFFICIENCY:
                return efficiency_ratio(baseline, candidate, confidence=confidence)
            case Measure.FINAL_ERROR | Measure.TEST_ERROR:
                theirs, ours = getattr(baseline, self), getattr(candidate, self)
                if theirs is None or ours is None:
                    return Interval(None, 0.0, 1.0)
                return chance_of_lower(theirs, ours, confidence=confidence)


def usable_measure(wanted: Measure, baseline: Outcomes, candidate: Outcomes) -> Measure:
    """The wanted measure, unless it has nothing to say. E cannot credit a run that is given up."""
    if not (baseline.successes or candidate.successes or wanted.is_error):
        return Measure.FINAL_ERROR
    sides = baseline, candidate
    if wanted is Measure.EFFORT and any(side.ends_early or not side.successes for side in sides):
        return Measure.SUCCESS_EFFORT
    return wanted
