"""A session's experiments as it holds them at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import numpy as np

from gpengine.costs import CostRange, adjusted_range, individuals_range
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

    @property
    def has_test_set(self) -> bool:
        return self.settings.problem.definition.test_cases > 0

    def cost_range(self, cost: Cost | str) -> CostRange:
        return (adjusted_range if cost == Cost.ADJUSTED else individuals_range)(self.settings)

    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        least, greatest = self.cost_range(cost)
        return Outcomes(
            self.runs["solved"],
            self.runs["generation"],
            self.settings.population,
            cost=self.runs[Cost(cost)],
            greatest_cost=greatest,
            least_cost=least,
            final_error=self.runs["best_fitness"],
            test_error=self.runs["best_test_error"] if self.has_test_set else None,
            ends_early=self.settings.give_up_after is not None,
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
