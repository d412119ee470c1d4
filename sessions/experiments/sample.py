"""Runs that measures are taken of: an experiment's, or those of several pooled."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from gpengine.stats import Effort, Interval, Outcomes, median, success_effort, success_proportion
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost


@dataclass(frozen=True)
class Summary:
    outcomes: Outcomes
    proportion: Interval
    effort: Effort
    success_effort: Interval


class Sample(ABC):
    """Never changes, so any thread may read it, and what is computed from it can be kept."""

    extended: bool  # Whether runs were added after some had finished.

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def goal(self) -> str: ...

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes: ...

    def summary(self, analysis: Analysis = DEFAULT_ANALYSIS) -> Summary:
        if analysis not in self._summaries:
            outcomes, confidence = self.outcomes(analysis.cost), analysis.confidence
            self._summaries[analysis] = Summary(
                outcomes,
                success_proportion(outcomes, confidence=confidence),
                analysis.effort(outcomes),
                success_effort(outcomes, confidence=confidence),
            )
        return self._summaries[analysis]

    def figure(self, measure: Measure, analysis: Analysis) -> Interval:
        """Its own side of what the measure compares."""
        summary = self.summary(analysis)
        if measure.is_error:
            errors = getattr(summary.outcomes, measure)
            return median([] if errors is None else errors, confidence=analysis.confidence)
        if measure is Measure.EFFICIENCY:
            return summary.proportion
        return summary.effort if measure is Measure.EFFORT else summary.success_effort

    @cached_property
    def _summaries(self) -> dict[Analysis, Summary]:
        return {}
