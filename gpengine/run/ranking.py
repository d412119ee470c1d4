"""Turns new errors into fitness values, and tracks the run's best individual."""

import numpy as np

from gpengine.compiler.kernel import kernel
from gpengine.kernels.span import Span
from gpengine.records import Array
from gpengine.run.state import RunState
from gpengine.stages.table import FREEZE


@kernel
def rate_fitness(state: RunState, cohort: Span) -> None:
    """Set the fitness of each individual in a cohort, by the run's fitness function."""
    population = state.population
    state.fitness.prepare(population)
    for individual in range(cohort.start, cohort.stop):
        fitness = state.fitness.rate(population, individual, population.size[individual])
        population.fitness[individual] = fitness if fitness < np.inf else np.inf  # NaN too.


@kernel
def note_best(state: RunState, cohort: Span) -> None:
    """Update the stage's least error and the run's best individual from a scored cohort."""
    progress, population = state.progress[0], state.population
    errors, best = population.error, _first_least(population.error, cohort)
    if errors[best] < progress.least_error:
        progress.least_error, progress.last_gain = errors[best], progress.generation
    # What is to be frozen is judged on its stage's cases, and a run's result on the goal's.
    freezes = state.stages[progress.stage].on_passing == FREEZE
    if not freezes and state.scoring.cases.size[0] < state.scoring.goal_cases:
        errors, best = population.goal_error, _first_least(population.goal_error, cohort)
    if errors[best] < progress.best_loss or not progress.has_best:
        keep_as_best(state, best, errors[best])


@kernel
def keep_as_best(state: RunState, individual: int, loss: float) -> None:
    """Store an individual, with its error and hits, as the run's best."""
    progress = state.progress[0]
    progress.best_loss, progress.best_hits = loss, state.population.goal_hits[individual]
    has_own_loss = state.scoring.has_own_loss
    progress.best_error = state.population.goal_error[individual] if has_own_loss else loss
    progress.has_best = True
    state.genomes.keep_as_best(state.population, individual)


@kernel
def _first_least(errors: Array, cohort: Span) -> int:
    """The first individual in the cohort that has the least error."""
    first, least = cohort.start, errors[cohort.start]
    for individual in range(cohort.start, cohort.stop):
        if errors[individual] < least:
            first, least = individual, errors[individual]
    return first
