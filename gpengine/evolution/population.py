"""The individuals of a run. Each is a row of roots: its ADFs, then a tree for each output."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel, record
from gpengine.experiment import Experiment
from gpengine.language import Language
from gpengine.memory import cases_kept
from gpengine.records import Records

PHASE = np.dtype(
    [
        ("number", "i8"),
        ("individuals", "i8"),
        ("cases", "i8"),
        ("first_branch", "i8"),  # Among those of the whole program.
        ("branches", "i8"),
        ("adfs", "i8"),
        ("first_adf_code", "i8"),
        ("first_frozen_code", "i8"),
    ]
)
# An individual's sums, in units of the target's variance.
SQUARED_ERRORS = np.dtype([("on_stage", "f8"), ("on_goal", "f8")])


class Span(NamedTuple):
    """Consecutive individuals, or cases."""

    start: int
    stop: int


@record
class Population(NamedTuple):
    phase: Records  # One record, for the phase that these individuals live in.
    roots: Records
    offspring: Records  # The next generation, while it is being made.
    best: Records  # One row: the best individual of each phase so far, end to end.
    error: Records  # On the stage's cases.
    passed: Records  # Whether every case of the stage is right.
    fitness: Records  # What selection sees: the error, and any penalty for size.
    case_errors: Records  # On each case of the stage, if selection asks for them.
    cases_noted: Records
    goal_error: Records  # On all cases of the phase's problem.
    goal_hits: Records
    squared_errors: Records  # Empty unless R² decides.
    cancelled: Records  # Once it is set, scoring may stop short: the run will be dropped.

    @classmethod
    def allocate(cls, experiment: Experiment, cancelled: Records, size: int) -> Population:
        language = experiment.language
        squares = size if experiment.problem.is_solved_by_r_squared else 0
        return cls(
            phase=np.zeros(1, PHASE),
            roots=np.zeros((size, language.most_branches), np.uint32),
            offspring=np.zeros((size, language.most_branches), np.uint32),
            best=np.zeros((1, len(language.branches)), np.uint32),
            error=np.zeros(size),
            passed=np.zeros(size, np.bool_),
            fitness=np.zeros(size),
            case_errors=np.zeros((size, cases_kept(experiment))),
            cases_noted=np.zeros(size, np.int64),
            goal_error=np.zeros(size),
            goal_hits=np.zeros(size, np.int64),
            squared_errors=np.zeros(squares, SQUARED_ERRORS),
            cancelled=cancelled,
        )

    @kernel
    def everyone(self) -> Span:
        return Span(0, self.phase[0].individuals)

    @kernel
    def clear_scores(self, cohort: Span) -> None:
        """Make each perfect, until its errors are added."""
        start, stop = cohort
        self.error[start:stop].fill(0)
        self.passed[start:stop].fill(True)
        self.cases_noted[start:stop].fill(0)
        self.goal_error[start:stop].fill(0)
        self.goal_hits[start:stop].fill(self.phase[0].cases)
        if self.keeps_squared_errors():
            for individual in range(start, stop):
                sums = self.squared_errors[individual]
                sums.on_stage = sums.on_goal = 0.0

    @kernel
    def keeps_squared_errors(self) -> bool:
        return len(self.squared_errors) > 0

    @kernel
    def keeps_case_errors(self) -> bool:
        return self.case_errors.shape[1] > 0

    @kernel
    def note_case_error(self, individual: int, error: float) -> None:
        self.case_errors[individual, self.cases_noted[individual]] = error
        self.cases_noted[individual] += 1

    @kernel
    def count_passed(self, cohort: Span) -> int:
        passed, count = self.passed[cohort.start : cohort.stop], 0
        for individual in range(len(passed)):
            count += passed[individual]
        return count

    @kernel
    def individual_size(self, arena: Arena, individual: int) -> int:
        size = 0
        for branch in range(self.phase[0].branches):
            size += arena.tree_size(self.roots[individual, branch])
        return size

    @kernel
    def keep_roots(self, individual: int) -> None:
        for branch in range(self.phase[0].branches):
            self.best[0, self.phase[0].first_branch + branch] = self.roots[individual, branch]

    @kernel
    def recall_best(self) -> Span:
        """Put the phase's best individual in the first place, so that it can be evaluated."""
        for branch in range(self.phase[0].branches):
            self.roots[0, branch] = self.best[0, self.phase[0].first_branch + branch]
        return Span(0, 1)


@kernel
def copy_individual(source: Records, individual: int, target: Records, place: int) -> None:
    for branch in range(source.shape[1]):
        target[place, branch] = source[individual, branch]


def phase_table(language: Language) -> Records:
    rows, first_branch = [], 0
    for number, (problem, adfs, branches, frozen_as, individuals) in enumerate(language.phases):
        codes = (language.codes[each[0]] if each else 0 for each in (adfs, frozen_as))
        rows.append(
            (number, individuals, problem.cases, first_branch, len(branches), len(adfs), *codes)
        )
        first_branch += len(branches)
    return np.array(rows, PHASE)
