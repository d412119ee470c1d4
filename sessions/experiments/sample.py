"""Defines `Sample`, a set of runs to be measured: one experiment's, or several pooled."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from gpengine.stats import Effort, Interval, Outcomes, median, success_effort, success_proportion
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost


@dataclass(frozen=True)
class Summary:
    """A sample's main measures: success proportion, computational effort and success effort."""

    outcomes: Outcomes
    proportion: Interval
    effort: Effort
    success_effort: Interval


class Sample(ABC):
    """A named set of finished runs.

    It never changes, so any thread may read it, and what is computed from it can be cached.
    """

    extended: bool  # Whether runs were added after some had finished.

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def goal(self) -> str:
        """The name of the problem. Errors can be compared only where this is the same."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether all the planned runs are done."""

    @abstractmethod
    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        """Return the runs as the statistics take them, with costs in the given unit."""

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
        """Return this sample's own value of what the measure compares, such as its effort."""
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
