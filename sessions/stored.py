"""A session's experiments as it holds them at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import numpy as np

from gpengine.errors import InputError, suggestion
from gpengine.experiment import Experiment, tidy_name
from gpengine.records import OUTCOME, Records
from gpengine.stats import Outcomes
from gpengine.stats.analysis import Cost
from sessions.race import Race
from sessions.sample import Sample


@dataclass(frozen=True, eq=False)
class StoredExperiment(Sample):
    settings: Experiment
    seed: int
    engine_version: int
    extended: bool
    # The outcomes that count: from run 1 up to the first that is not done.
    runs: Records = field(default_factory=lambda: np.zeros(0, OUTCOME))
    saved: int = 0

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def goal(self) -> str:
        return str(self.settings.problem)

    @property
    def finished(self) -> bool:
        return self.saved == self.settings.runs

    def greatest_cost(self, cost: Cost | str) -> float:
        if cost == Cost.ADJUSTED:
            return self.settings.greatest_adjusted
        return self.settings.greatest_individuals

    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        return Outcomes(
            self.runs["solved"],
            self.runs["generation"],
            self.settings.population,
            cost=self.runs[Cost(cost)],
            greatest_cost=self.greatest_cost(cost),
            final_error=self.runs["best_fitness"],
        )


class Experiments(dict[str, StoredExperiment]):
    """A session's experiments by name, in the order that they were added."""

    races: Mapping[tuple[str, str], Race] = MappingProxyType({})  # By baseline and candidate.

    def __missing__(self, name: str) -> StoredExperiment:
        if tidy_name(name) in self:
            return self[tidy_name(name)]
        raise InputError(f'there is no experiment "{name}"{suggestion(name, self)}')

    def pair(self, baseline: str, candidate: str) -> tuple[StoredExperiment, StoredExperiment]:
        if self[baseline] is self[candidate]:
            raise InputError(f'"{baseline}" cannot be compared with itself')
        return self[baseline], self[candidate]
