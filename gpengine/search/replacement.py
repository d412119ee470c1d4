"""Replaces individuals with offspring, for generational, steady-state and random search.

They share one record, so that a study which compares them is compiled once.
"""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.kernels.sorting import rank_fittest
from gpengine.kernels.span import Span
from gpengine.population import Population, copy_genome
from gpengine.records import Array
from gpengine.search.selection.tournament import hold_tournament


@record
class Replacement(NamedTuple):
    """The built-in `Survival`: replaces the whole population, or one tournament's loser."""

    offspring: Population
    always_random: bool
    tournament_size: int  # In the tournament that finds a loser, or 0 if everyone is replaced.
    elites: int
    ranking: Array

    @classmethod
    def of_everyone(cls, population: Population, elites: int) -> Replacement:
        """Generational replacement, which keeps the `elites` fittest individuals."""
        # No parent outlives the scoring of the offspring, so their scores can take its place.
        offspring = population._replace(genomes=np.zeros_like(population.genomes))
        return cls(offspring, False, 0, elites, np.empty(len(population.fitness), np.int32))

    @classmethod
    def of_one_loser(cls, population: Population, tournament_size: int) -> Replacement:
        """Steady-state replacement: each child replaces the least fit of a tournament."""
        return cls(population.with_size(1), False, tournament_size, 0, np.empty(0, np.int32))

    @kernel
    def begin_cohort(self, population: Population) -> int:
        if self.elites:
            rank_fittest(population.fitness, self.elites, self.ranking)
        for place in range(self.elites):
            elite = self.ranking[len(self.ranking) - 1 - place]
            copy_genome(population.genomes, elite, self.offspring.genomes, place)
        return self.elites

    @kernel
    def choose_survivors(self, population: Population, random: Random) -> Span:
        if self.tournament_size:
            loser = hold_tournament(population.fitness, self.tournament_size, -1, random)
            copy_genome(self.offspring.genomes, 0, population.genomes, loser)
            self.offspring.copy_scores(0, population, loser)
            return Span(loser, loser + 1)
        for gene in range(population.genomes.size):
            population.genomes.flat[gene] = self.offspring.genomes.flat[gene]
        return population.everyone()
