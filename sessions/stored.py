"""An experiment as a session holds it at one moment, and its measures."""

from dataclasses import dataclass, field

import numpy as np

from gpengine.errors import InputError, suggestion
from gpengine.experiment import Experiment, tidy_name
from gpengine.records import OUTCOME, Records
from gpengine.stats import (
    Effort,
    Interval,
    Outcomes,
    computational_effort,
    success_effort,
    success_proportion,
)
from gpengine.stats.analysis import Analysis, Cost


@dataclass(frozen=True)
class Summary:
    outcomes: Outcomes
    proportion: Interval
    effort: Effort
    success_effort: Interval


@dataclass(frozen=True, eq=False)
class StoredExperiment:
    """Never changes, so any thread may read it, and what is computed from it can be kept."""

    settings: Experiment
    seed: int
    engine_version: int
    extended: bool
    # The outcomes that count: from run 1 up to the first that is not done.
    runs: Records = field(default_factory=lambda: np.zeros(0, OUTCOME))
    saved: int = 0
    _summaries: dict[Analysis, Summary] = field(default_factory=dict, init=False, repr=False)

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def finished(self) -> bool:
        return self.saved == self.settings.runs

    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        settings, adjusted = self.settings, Cost(cost) is Cost.ADJUSTED
        return Outcomes(
            self.runs["solved"],
            self.runs["generation"],
            settings.population,
            cost=self.runs[cost],
            greatest_cost=settings.greatest_adjusted if adjusted else settings.greatest_individuals,
            final_error=self.runs["best_fitness"],
        )

    def summary(self, analysis: Analysis = Analysis()) -> Summary:
        if analysis not in self._summaries:
            outcomes, confidence = self.outcomes(analysis.cost), analysis.confidence
            self._summaries[analysis] = Summary(
                outcomes,
                success_proportion(outcomes, confidence=confidence),
                computational_effort(outcomes, z=analysis.z, confidence=confidence),
                success_effort(outcomes, confidence=confidence),
            )
        return self._summaries[analysis]


class Experiments(dict[str, StoredExperiment]):
    """A session's experiments by name, in the order that they were added."""

    def __missing__(self, name: str) -> StoredExperiment:
        if tidy_name(name) in self:
            return self[tidy_name(name)]
        raise InputError(f'there is no experiment "{name}"{suggestion(name, self)}')
