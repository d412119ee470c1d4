"""Records each generation's statistics. They cover all cases, and add nothing to the run's cost."""

from typing import Any

import numpy as np

from gpengine.compiler.kernel import kernel
from gpengine.records import Array
from gpengine.run.state import RunState
from gpengine.sampling import next_sampled


@kernel
def record_generation(state: RunState, history: Array) -> None:
    """Add a row for this generation, unless the run is very long and nothing has happened."""
    progress, population = state.progress[0], state.population
    best_error = np.inf
    for individual in range(population.everyone().stop):
        best_error = min(best_error, population.goal_error[individual])
    if state.scoring.has_own_loss:  # The least error is then not that of the run's result.
        best_error = progress.best_error
    if progress.rows == 0 or history[progress.rows - 1].stage != progress.stage:
        progress.least_recorded, progress.next_sampled = np.inf, progress.generation
    has_improved = best_error < progress.least_recorded
    has_improved |= state.scoring.has_own_loss and best_error != progress.least_recorded
    if has_improved or progress.ended or progress.generation >= progress.next_sampled:
        entry = history[progress.rows]
        entry.generation, entry.individuals = progress.generation, state.scoring.cost[0].individuals
        entry.stage, entry.best_fitness = progress.stage, best_error
        _measure_population(state, entry)
        progress.rows += 1
        if has_improved:
            progress.least_recorded = best_error
        progress.next_sampled = next_sampled(progress.generation, state.budget.last_generation)


@kernel
def _measure_population(state: RunState, entry: Any) -> None:
    """Fill in a history row's statistics. The mean and the variance are of the finite errors."""
    population = state.population
    errors, count = population.goal_error, population.everyone().stop
    best_hits = hits = nodes = finite = 0
    total = 0.0
    for individual in range(count):
        finite += errors[individual] < np.inf
        total += errors[individual] if errors[individual] < np.inf else 0.0
        best_hits = max(best_hits, population.goal_hits[individual])
        hits += population.goal_hits[individual]
        nodes += population.size[individual]
    mean, squares = total / finite, 0.0
    for individual in range(count):
        squares += (errors[individual] - mean) ** 2 if errors[individual] < np.inf else 0.0

    entry.mean_fitness = mean if finite else np.inf
    entry.fitness_variance = squares / finite if finite else np.inf
    entry.best_hits, entry.mean_hits, entry.mean_size = best_hits, hits / count, nodes / count
