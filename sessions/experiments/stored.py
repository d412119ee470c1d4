"""Holds immutable snapshots of a session's experiments and the outcomes of their runs."""

import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from gpengine import limits
from gpengine.errors import InputError, suggestion
from gpengine.machine.fingerprint import maths_fingerprint
from gpengine.problems.problem import Problem
from gpengine.records import OUTCOME, Array, is_known
from gpengine.settings.common import tidy_name
from gpengine.settings.cost_ranges import (
    CostRange,
    adjusted_range,
    goal_only_range,
    individuals_range,
)
from gpengine.settings.experiment import Experiment
from gpengine.stats import Outcomes
from gpengine.stats.options import Cost
from gpengine.stats.outcomes import ErrorHistory
from sessions.experiments.race import Race
from sessions.experiments.sample import Sample
from sessions.experiments.tuning import TuningState

# A test error this small, beside the size of the targets, is rounding error.
ROUNDING_SHARE = 1e-12


@dataclass(frozen=True, eq=False)
class StoredExperiment(Sample):
    """One experiment of a session at one moment: its settings, state and finished runs."""

    key: int  # It never changes, and rises in the order that experiments are added.
    settings: Experiment
    seed: int
    engine_version: int
    extended: bool  # Whether runs were added after some had finished.
    position: int
    note: str = ""
    cancelled: bool = False
    deleted: int = 0  # Its place among the deleted, from 1.
    failure: str = ""
    predates_checksums: bool = False  # Some of its runs were first saved in format 1.
    # The fingerprint of the maths library that did its runs, or "several".
    maths: str = field(default_factory=maths_fingerprint)
    # The outcomes that count: from run 1 up to the first that is not done.
    runs: Array = field(default_factory=lambda: np.zeros(0, OUTCOME))
    saved: int = 0
    # Given this experiment, some runs' indexes and a cost, it returns their least errors by then.
    least_errors: Callable[..., Array] | None = None
    named_problem: Problem | None = None  # gptui's problem with the name of an imported one.

    @property
    def name(self) -> str:
        return self.settings.name

    @cached_property
    def goal(self) -> str:
        """The problem and its rule for success, in words. Equal goals have comparable errors."""
        if self.has_unknown_error_scale:
            return f"{self.settings.problem} with an unknown error scale"
        return str(self.named_problem or self.settings.problem)

    @property
    def has_unknown_error_scale(self) -> bool:
        """Whether its imported errors could be sums or means, so cannot be compared with ours."""
        problem = self.named_problem
        is_regression = problem and problem.definition.has_real_numbers
        is_unknown = self.settings.problem.error_scale == "unknown"
        return bool(is_regression) and is_unknown and self.knows("best_fitness")

    @property
    def finished(self) -> bool:
        return self.saved == self.settings.runs

    @property
    def has_runs_to_do(self) -> bool:
        return not (self.finished or self.cancelled)

    @property
    def never_started(self) -> bool:
        """Whether it failed with no run saved, so that its settings can still be corrected."""
        return bool(self.failure) and not self.saved

    @property
    def ends_within_generations(self) -> bool:
        """Whether some run's cost is not a whole population for each of its generations."""
        whole = (self.runs["generation"] + 1) * self.settings.population
        return bool((self.runs["individuals"] != whole).any())

    def outcome_of(self, run: int) -> Any:
        """Return the outcome record of a finished run. Runs are numbered from 1."""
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
        """Return the least and the greatest cost that a run could have, in the given unit."""
        ranges = {Cost.ADJUSTED: adjusted_range, Cost.GOAL_ONLY: goal_only_range}
        return ranges.get(Cost(cost), individuals_range)(self.settings)

    @property
    def error_factor(self) -> float:
        """The factor from a stored fitness to an error: a regression's sum becomes a mean."""
        problem = self.named_problem or self.settings.problem
        is_sum = self.settings.problem.error_scale == "sum"
        is_regression = problem.definition.has_real_numbers
        return 1 / problem.cases if is_regression and is_sum else 1.0

    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        if cost not in self._outcomes:
            self._outcomes[cost] = self._outcomes_in(Cost(cost))
        return self._outcomes[cost]

    @cached_property
    def _outcomes(self) -> dict[str, Outcomes]:
        return {}

    def _outcomes_in(self, cost: Cost) -> Outcomes:
        least, greatest = self.cost_range(cost)
        knows_error = self.knows("best_fitness")
        return Outcomes(
            self.runs["solved"],
            self.runs["generation"],
            self.settings.population,
            cost=self.runs[cost],
            greatest_cost=greatest,
            least_cost=least,
            budget=self._budget(cost),
            final_error=self.runs["best_fitness"] * self.error_factor if knows_error else None,
            test_error=self._test_errors() if self.has_test_set else None,
            error_history=self._error_history(cost),
            ends_early=self._ends_early(),
            splits=self._splits(),
        )

    def _splits(self) -> Array | None:
        """A number for each run's split of the table, which is the same in any experiment."""
        problem = self.settings.problem
        if not problem.test_share:
            return None
        source = f"{problem.data} {problem.test_share} {problem.split_seed or self.seed}"
        return zlib.crc32(source.encode()) * float(limits.RUNS) + self.runs["run"]

    @property
    def fittest_run(self) -> int:
        """The number of the run with the least training error."""
        if not len(self.runs):
            raise InputError(f"{self.name} has no finished runs yet")
        return int(np.argmin(self.runs["best_fitness"])) + 1

    def _budget(self, cost: Cost) -> float | None:
        """What the runs that went the whole way spent, a plug-in's evaluations included."""
        settings = self.settings
        is_whole = self.runs["generation"] == settings.last_generation
        if settings.evaluations:
            is_whole |= self.runs["individuals"] + settings.population > settings.evaluations
        is_whole &= ~self.runs["solved"]
        if not is_whole.any():
            return None
        spent = self.runs[cost][is_whole]
        # With histories, every run can be truncated to the smallest cost.
        return float(spent.min() if self._error_history(cost) else spent.mean())

    def _error_history(self, cost: Cost) -> ErrorHistory | None:
        """Return a function that gives runs' least errors by any cost, if that can be known.

        A history does not say what each generation of an early stage was charged.
        """
        least_errors = self.least_errors
        if least_errors is None or (self.settings.stages and cost is not Cost.INDIVIDUALS):
            return None
        snapshot = replace(
            self
        )  # Its cached outcomes must not refer back to it, or it would linger.
        return lambda runs, limit: least_errors(snapshot, runs, limit) * snapshot.error_factor

    def _test_errors(self) -> Array:
        errors = self.runs["best_test_error"]
        noise = ROUNDING_SHARE * _target_size(self.named_problem or self.settings.problem)
        return np.where(self.runs["solved"] & (np.abs(errors) < noise), 0, errors)

    def _ends_early(self) -> bool:
        if not self.is_imported:
            return self.settings.ends_early
        failures = self.runs["generation"][~self.runs["solved"]]
        return bool((failures < self.settings.last_generation).any())


@lru_cache(maxsize=32)
def _target_size(problem: Problem) -> float:
    return problem.definition.typical_target()


def with_named_problems(experiments: Collection[StoredExperiment]) -> list[StoredExperiment]:
    """Return updated copies of the imported experiments whose `named_problem` is out of date."""
    imported = [stored for stored in experiments if stored.is_imported]
    if not imported:
        return []
    own_problems = dict.fromkeys(
        stored.settings.problem for stored in experiments if not stored.is_imported
    )
    by_name = {
        problem.name_without_success_rule.lower(): problem for problem in reversed(own_problems)
    }
    by_name |= {str(problem).lower(): problem for problem in own_problems}
    changed = []
    for stored in imported:
        name = stored.settings.problem.name
        problem = by_name.get(name) or _built_in(name)
        if problem != stored.named_problem:
            changed.append(replace(stored, named_problem=problem))
    return changed


@lru_cache(maxsize=1024)
def _built_in(name: str) -> Problem | None:
    try:
        return Problem.checked({"name": name})
    except InputError:
        return None


class Experiments(dict[str, StoredExperiment]):
    """A session's experiments by name, in the order that they are listed."""

    # The pairs that are run until decided, by baseline and candidate.
    races: Mapping[tuple[str, str], Race] = frozendict()
    tunings: Mapping[str, TuningState] = frozendict()  # By sweep.
    deleted: tuple[StoredExperiment, ...] = ()
    comparisons: dict[tuple[int, int], Any]  # The latest of each pair, by their keys.
    rankings: dict[object, Any]  # Those that have been made of this snapshot.

    def __init__(self, experiments: Mapping[str, StoredExperiment] = frozendict()) -> None:
        super().__init__(experiments)
        self.comparisons, self.rankings = {}, {}

    @classmethod
    def of(
        cls, everything: Iterable[StoredExperiment], races: Mapping[tuple[int, int], Race]
    ) -> Experiments:
        """Sort experiments into the listed and the deleted, and index the races by name."""
        ordered = sorted(everything, key=lambda stored: (stored.deleted, stored.position))
        experiments = cls({stored.name: stored for stored in ordered if not stored.deleted})
        experiments.deleted = tuple(ordered[len(experiments) :])
        names = {stored.key: stored.name for stored in experiments.values() if not stored.cancelled}
        experiments.races = {
            (names[baseline], names[candidate]): race
            for (baseline, candidate), race in races.items()
            if baseline in names and candidate in names
        }
        return experiments

    @property
    def oldest(self) -> StoredExperiment:
        """The experiment that was added first. It is the baseline of those that declare none."""
        return min(self.values(), key=lambda stored: stored.key)

    def __missing__(self, name: str) -> StoredExperiment:
        if tidy_name(name) in self:
            return self[tidy_name(name)]
        raise InputError(f'there is no experiment "{name}"{suggestion(name, self)}')

    def pair(self, baseline: str, candidate: str) -> tuple[StoredExperiment, StoredExperiment]:
        """Look up two experiments, which must not be the same."""
        if self[baseline] is self[candidate]:
            raise InputError(f'"{baseline}" cannot be compared with itself')
        return self[baseline], self[candidate]
