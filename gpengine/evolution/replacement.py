from typing import NamedTuple

import numpy as np

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.ordering import rank_fittest
from gpengine.evolution.population import Population, Span, copy_individual
from gpengine.evolution.random import Random
from gpengine.evolution.selection.tournament import hold_tournament
from gpengine.experiment import Experiment
from gpengine.methods import Search
from gpengine.records import Records


@record
class Replacement(NamedTuple):
    """How offspring take the places of their elders."""

    always_fresh: bool  # Random search.
    steady: bool
    elites: int
    entrants: int
    ranking: Records

    @classmethod
    def allocate(cls, experiment: Experiment) -> Replacement:
        return cls(
            always_fresh=experiment.search is Search.RANDOM,
            steady=experiment.search is Search.STEADY_STATE,
            elites=experiment.elitism,
            entrants=experiment.tournament,
            ranking=np.empty(experiment.population, np.int32),
        )

    @kernel
    def copy_elites(self, population: Population) -> int:
        """Make the fittest the first offspring, and return how many."""
        if self.elites:
            rank_fittest(population.fitness, self.elites, self.ranking)
        for place in range(self.elites):
            elite = self.ranking[len(self.ranking) - 1 - place]
            copy_individual(population.roots, elite, population.offspring, place)
        return self.elites

    @kernel
    def replace_one(self, population: Population, random: Random) -> Span:
        loser = hold_tournament(population.fitness, self.entrants, -1, random)
        copy_individual(population.offspring, 0, population.roots, loser)
        return Span(loser, loser + 1)

    @kernel
    def replace_all(self, population: Population) -> Span:
        for place in range(population.roots.size):
            population.roots.flat[place] = population.offspring.flat[place]
        return population.everyone()
