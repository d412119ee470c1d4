"""What is noted of each generation. It is measured on the goal's cases, and is not charged."""

from typing import Any

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel
from gpengine.evolution.population import Population, individual_size


@kernel
def measure_generation(arena: Arena, population: Population, entry: Any) -> int:
    """Fill in an entry of a run's history, and return the first of the best individuals."""
    fitness, count = population.goal_fitness, len(population.roots)
    best = best_hits = hits = nodes = 0
    least, total = fitness[0], 0.0
    for individual in range(count):
        if fitness[individual] < least:
            best, least = individual, fitness[individual]
        total += fitness[individual]
        best_hits = max(best_hits, population.goal_hits[individual])
        hits += population.goal_hits[individual]
        nodes += individual_size(arena, population.roots, individual)
    mean, squares = total / count, 0.0
    for individual in range(count):
        squares += (fitness[individual] - mean) ** 2

    entry.best_fitness, entry.mean_fitness, entry.fitness_variance = least, mean, squares / count
    entry.best_hits, entry.mean_hits, entry.mean_size = best_hits, hits / count, nodes / count
    return best
