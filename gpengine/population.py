"""The individuals of a run: a genome for each, and its errors and fitness."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.span import Span
from gpengine.records import Array

# A phase is the life of one population. Only stages that freeze a function give a run several.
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
# An individual's sums of squared errors, in units of the target's variance.
SQUARED_ERRORS = np.dtype([("on_stage", "f8"), ("on_goal", "f8")])


@record
class Population(NamedTuple):
    """The genomes and scores of a population, as arrays indexed by individual."""

    phase: Array  # One record, for the phase that these individuals live in.
    genomes: Array  # A row of numbers for each. Only the representation knows what they mean.
    error: Array  # On the stage's cases.
    passed: Array  # Whether every case of the stage is right.
    fitness: Array  # What selection sees: the error, and any penalty for size.
    size: Array  # In nodes.
    case_errors: Array  # On each case of the stage, if selection asks for them.
    cases_noted: Array  # How many entries of each `case_errors` row are in use.
    goal_error: Array  # On all cases of the phase's problem.
    goal_hits: Array
    squared_errors: Array  # Empty unless success is judged by R².
    cancelled: Array  # Once it is set, scoring may stop short: the run will be dropped.

    @classmethod
    def allocate(
        cls, size: int, genome_length: int, cases_kept: int, keeps_squares: bool, cancelled: Array
    ) -> Population:
        squares = size if keeps_squares else 0
        return cls(
            phase=np.zeros(1, PHASE),
            genomes=np.zeros((size, genome_length), np.uint32),
            error=np.zeros(size),
            passed=np.zeros(size, np.bool_),
            fitness=np.zeros(size),
            size=np.zeros(size, np.int64),
            case_errors=np.zeros((size, cases_kept)),
            cases_noted=np.zeros(size, np.int64),
            goal_error=np.zeros(size),
            goal_hits=np.zeros(size, np.int64),
            squared_errors=np.zeros(squares, SQUARED_ERRORS),
            cancelled=cancelled,
        )

    def with_size(self, size: int) -> Population:
        """A separate population of this size, which shares this one's phase record."""
        widths = self.genomes.shape[1], self.case_errors.shape[1]
        other = Population.allocate(size, *widths, self.keeps_squared_errors(), self.cancelled)
        return other._replace(phase=self.phase)

    @kernel
    def everyone(self) -> Span:
        """The span of all individuals in the current phase."""
        return Span(0, self.phase[0].individuals)

    @kernel
    def clear_scores(self, cohort: Span) -> None:
        """Reset the cohort's scores to perfect, ready for the evaluator to add errors."""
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
        """Append the error on one case to an individual's row of `case_errors`."""
        self.case_errors[individual, self.cases_noted[individual]] = error
        self.cases_noted[individual] += 1

    @kernel
    def count_passed(self, cohort: Span) -> int:
        """The number of individuals in the cohort that get every case of the stage right."""
        passed, count = self.passed[cohort.start : cohort.stop], 0
        for individual in range(len(passed)):
            count += passed[individual]
        return count

    @kernel
    def copy_scores(self, individual: int, target: Population, place: int) -> None:
        """Copy an individual's evaluation results to index `place` of another population."""
        target.error[place] = self.error[individual]
        target.size[place] = self.size[individual]
        target.passed[place] = self.passed[individual]
        target.goal_error[place] = self.goal_error[individual]
        target.goal_hits[place] = self.goal_hits[individual]
        target.cases_noted[place] = self.cases_noted[individual]
        for case in range(self.cases_noted[individual]):
            target.case_errors[place, case] = self.case_errors[individual, case]
        if self.keeps_squared_errors():
            target.squared_errors[place] = self.squared_errors[individual]


@kernel
def copy_genome(source: Array, individual: int, target: Array, place: int) -> None:
    """Copy row `individual` of one genome array to row `place` of another."""
    for gene in range(source.shape[1]):
        target[place, gene] = source[individual, gene]
