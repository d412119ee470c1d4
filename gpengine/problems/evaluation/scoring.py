"""Scores individuals, and counts the run's cost. This is the only place where cost is counted."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.evaluator import Evaluator, EvaluatorSetup
from gpengine.problems.evaluation.graph import Programs
from gpengine.records import Array

NO_THRESHOLD = -1.0
COST = np.dtype(
    [
        ("individuals", "i8"),
        ("cases", "i8"),  # Summed over every scoring.
        ("trial_limit", "i8"),  # The individuals past which an operator gets no more trials.
    ]
)


@record
class Scoring(NamedTuple):
    """An evaluator, the cases that it scores on, and the run's cost so far."""

    evaluator: Evaluator
    cases: CaseSet
    goal_cases: int
    threshold: float  # The problem's, or NO_THRESHOLD.
    cost: Array  # One record: what the run has spent so far.
    has_own_loss: bool  # Whether `Population.error` is not the problem's own error.

    @classmethod
    def allocate(cls, evaluator: Evaluator, setup: EvaluatorSetup) -> Scoring:
        problem = setup.problem
        most_cases = max(phase.problem.cases for phase in setup.language.phases)
        threshold = NO_THRESHOLD if problem.threshold is None else float(problem.threshold)
        return cls(
            evaluator,
            CaseSet.allocate(most_cases),
            problem.cases,
            threshold,
            np.zeros(1, COST),
            bool(setup.fitting and setup.fitting.is_squared),
        )

    @kernel
    def begin_run(self, run: int) -> None:
        self.evaluator.begin_run(run)
        self.cost[0].individuals = self.cost[0].cases = 0

    @kernel
    def score(self, programs: Programs, population: Population, cohort: Span, is_new: bool) -> None:
        """Score a cohort on the chosen cases, and add to the run's cost.

        Individuals that are not new are being scored again on other cases, so only their cases
        count.
        """
        count, cases = cohort.stop - cohort.start, self.cases.size[0]
        self.charge(count if is_new else 0, count * cases)
        population.clear_scores(cohort)
        self.evaluator.add_errors(programs, population, self.cases, cohort)
        if self.threshold != NO_THRESHOLD:
            for individual in range(cohort.start, cohort.stop):
                errors = population.goal_error if self.has_own_loss else population.error
                error = errors[individual]
                if population.keeps_squared_errors():
                    error = population.squared_errors[individual].on_stage
                population.passed[individual] = error / cases <= self.threshold

    @kernel
    def check_on_goal(self, population: Population, individual: int) -> bool:
        """Whether an individual that has passed a subset of the cases solves the whole goal."""
        self.charge(0, self.goal_cases)
        if self.threshold == NO_THRESHOLD:
            return population.goal_hits[individual] == self.goal_cases
        error = population.goal_error[individual]
        if population.keeps_squared_errors():
            error = population.squared_errors[individual].on_goal
        return error / self.goal_cases <= self.threshold

    @kernel
    def can_afford_trials(self, count: int) -> bool:
        """Whether the budget lets an operator score so many besides the generation's own."""
        return self.cost[0].individuals + count <= self.cost[0].trial_limit

    @kernel
    def charge(self, individuals: int, cases: int) -> None:
        """Add individuals and case evaluations to the run's cost."""
        self.cost[0].individuals += individuals
        self.cost[0].cases += cases
