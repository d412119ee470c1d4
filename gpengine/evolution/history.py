"""What is noted of each generation. It is measured on all cases, and is not charged."""

from typing import Any

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel
from gpengine.evolution.population import Population


@kernel
def measure_generation(arena: Arena, population: Population, entry: Any) -> None:
    """Fill in an entry of a run's history. The mean and variance are of the finite errors."""
    errors, count = population.goal_error, population.everyone().stop
    best_hits = hits = nodes = finite = 0
    least, total = np.inf, 0.0
    for individual in range(count):
        least = min(least, errors[individual])
        finite += errors[individual] < np.inf
        total += errors[individual] if errors[individual] < np.inf else 0.0
        best_hits = max(best_hits, population.goal_hits[individual])
        hits += population.goal_hits[individual]
        nodes += population.individual_size(arena, individual)
    mean, squares = total / finite, 0.0
    for individual in range(count):
        squares += (errors[individual] - mean) ** 2 if errors[individual] < np.inf else 0.0

    entry.best_fitness = least
    entry.mean_fitness = mean if finite else np.inf
    entry.fitness_variance = squares / finite if finite else np.inf
    entry.best_hits, entry.mean_hits, entry.mean_size = best_hits, hits / count, nodes / count
