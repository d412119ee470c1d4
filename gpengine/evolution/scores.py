"""Scoring some individuals, and all that follows from it: the charge, their fitness, the best."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.population import Population, Span
from gpengine.evolution.stage_table import FREEZE
from gpengine.evolution.state import NO_THRESHOLD, RunState
from gpengine.records import Records


@record
class Parsimony(NamedTuple):
    """The built-in fitness: the error, and a penalty for each node."""

    penalty: float

    @kernel
    def prepare(self, population: Population) -> None:
        pass

    @kernel
    def rate(self, population: Population, individual: int, size: int) -> float:
        error = population.error[individual]
        return error + self.penalty * size if self.penalty else error


@kernel
def score_cohort(state: RunState, cohort: Span) -> None:
    progress, population = state.progress[0], state.population
    population.clear_scores(cohort)
    state.scorer.score(state.arena, population, state.cases, cohort)
    progress.cases_scored += state.cases.size[0] * (cohort.stop - cohort.start)

    if state.threshold != NO_THRESHOLD:
        for individual in range(cohort.start, cohort.stop):
            error = population.error[individual]
            if population.keeps_squared_errors():
                error = population.squared_errors[individual].on_stage
            population.passed[individual] = error / state.cases.size[0] <= state.threshold
    state.fitness.prepare(population)
    for individual in range(cohort.start, cohort.stop):
        size = population.individual_size(state.arena, individual)
        fitness = state.fitness.rate(population, individual, size)
        population.fitness[individual] = fitness if fitness < np.inf else np.inf  # NaN too.

    errors, best = population.error, _first_least(population.error, cohort)
    if errors[best] < progress.least_error:
        progress.least_error, progress.last_gain = errors[best], progress.generation
    # What is to be frozen is judged on its stage's cases, and a run's result on the goal's.
    freezes = state.stages[progress.stage].on_passing == FREEZE
    if not freezes and state.cases.size[0] < state.goal_cases:
        errors, best = population.goal_error, _first_least(population.goal_error, cohort)
    if errors[best] < progress.best_fitness or not progress.has_best:
        keep_as_best(state, best, errors[best])


@kernel
def keep_as_best(state: RunState, individual: int, error: float) -> None:
    progress = state.progress[0]
    progress.best_fitness, progress.best_hits = error, state.population.goal_hits[individual]
    progress.has_best = True
    state.population.keep_roots(individual)


@kernel
def _first_least(errors: Records, cohort: Span) -> int:
    first, least = cohort.start, errors[cohort.start]
    for individual in range(cohort.start, cohort.stop):
        if errors[individual] < least:
            first, least = individual, errors[individual]
    return first
