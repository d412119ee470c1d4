"""A session's experiments as it holds them at one moment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gpengine.costs import CostRange, adjusted_range, goal_only_range, individuals_range
from gpengine.errors import InputError, suggestion
from gpengine.experiment import Experiment, tidy_name
from gpengine.fingerprint import maths_fingerprint
from gpengine.records import OUTCOME, Records, is_known
from gpengine.stats import Outcomes
from gpengine.stats.options import Cost
from sessions.analysis.race import Race
from sessions.analysis.sample import Sample


@dataclass(frozen=True, eq=False)
class StoredExperiment(Sample):
    key: int  # It never changes, and rises in the order that experiments are added.
    settings: Experiment
    seed: int
    engine_version: int
    extended: bool
    position: int
    note: str = ""
    cancelled: bool = False
    deleted: int = 0  # Its place among the deleted, from 1.
    failure: str = ""
    maths: str = field(default_factory=maths_fingerprint)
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
    def has_runs_to_do(self) -> bool:
        return not (self.finished or self.cancelled)

    @property
    def never_started(self) -> bool:
        """It failed with no run saved, so its settings can still be put right."""
        return bool(self.failure) and not self.saved

    @property
    def ends_within_generations(self) -> bool:
        whole = (self.runs["generation"] + 1) * self.settings.population
        return bool((self.runs["individuals"] != whole).any())

    def outcome_of(self, run: int) -> Any:
        if not 1 <= run <= len(self.runs):
            raise InputError(f'experiment "{self.name}" has no finished run {run}')
        return self.runs[run - 1]

    @property
    def is_imported(self) -> bool:
        return bool(self.settings.problem.imported)

    @property
    def has_test_set(self) -> bool:
        if self.is_imported:
            return self.knows("best_test_error")
        return self.settings.problem.definition.test_cases > 0

    def knows(self, field: str) -> bool:
        """Whether every run has this part of an outcome, as imported runs may not."""
        return not self.is_imported or bool(is_known(self.runs[field]).all())

    def cost_range(self, cost: Cost | str) -> CostRange:
        ranges = {Cost.ADJUSTED: adjusted_range, Cost.GOAL_ONLY: goal_only_range}
        return ranges.get(Cost(cost), individuals_range)(self.settings)

    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        least, greatest = self.cost_range(cost)
        return Outcomes(
            self.runs["solved"],
            self.runs["generation"],
            self.settings.population,
            cost=self.runs[Cost(cost)],
            greatest_cost=greatest,
            least_cost=least,
            final_error=self.runs["best_fitness"] if self.knows("best_fitness") else None,
            test_error=self.runs["best_test_error"] if self.has_test_set else None,
            ends_early=self.settings.ends_early,
        )


class Experiments(dict[str, StoredExperiment]):
    """A session's experiments by name, in the order that they are listed."""

    races: Mapping[tuple[str, str], Race] = frozendict()  # By baseline and candidate.
    deleted: tuple[StoredExperiment, ...] = ()
    comparisons: dict[tuple[int, int], Any]  # The latest of each pair, by their keys.

    def __init__(self, experiments: Mapping[str, StoredExperiment] = frozendict()) -> None:
        super().__init__(experiments)
        self.comparisons = {}

    @classmethod
    def of(
        cls, everything: Iterable[StoredExperiment], races: Mapping[tuple[int, int], Race]
    ) -> Experiments:
        ordered = sorted(everything, key=lambda each: (each.deleted, each.position))
        experiments = cls({each.name: each for each in ordered if not each.deleted})
        experiments.deleted = tuple(ordered[len(experiments) :])
        names = {each.key: each.name for each in experiments.values() if not each.cancelled}
        experiments.races = {
            (names[baseline], names[candidate]): race
            for (baseline, candidate), race in races.items()
            if baseline in names and candidate in names
        }
        return experiments

    @property
    def oldest(self) -> StoredExperiment:
        """The baseline of those that declare none."""
        return min(self.values(), key=lambda each: each.key)

    def __missing__(self, name: str) -> StoredExperiment:
        if tidy_name(name) in self:
            return self[tidy_name(name)]
        raise InputError(f'there is no experiment "{name}"{suggestion(name, self)}')

    def pair(self, baseline: str, candidate: str) -> tuple[StoredExperiment, StoredExperiment]:
        if self[baseline] is self[candidate]:
            raise InputError(f'"{baseline}" cannot be compared with itself')
        return self[baseline], self[candidate]
