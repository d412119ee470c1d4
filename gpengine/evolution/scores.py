"""Scoring some individuals, and all that follows from it: the charge, their fitness, the best."""

from gpengine.evolution.kernel import kernel
from gpengine.evolution.population import Span
from gpengine.evolution.stage_table import FREEZE
from gpengine.evolution.state import RunState
from gpengine.records import Records


@kernel
def score_cohort(state: RunState, cohort: Span) -> None:
    progress, population = state.progress[0], state.population
    population.clear_scores(cohort)
    state.scorer.score(state.arena, population, state.cases, cohort)
    progress.cases_scored += state.cases.size[0] * (cohort.stop - cohort.start)

    for individual in range(cohort.start, cohort.stop):
        population.fitness[individual] = population.error[individual]
    if state.parsimony:
        for individual in range(cohort.start, cohort.stop):
            size = population.individual_size(state.arena, individual)
            population.fitness[individual] += state.parsimony * size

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
