from typing import NamedTuple

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random


@record
class Tournament(NamedTuple):
    """The fittest of some individuals drawn with replacement. The first drawn wins a tie."""

    entrants: int

    @kernel
    def select(self, population: Population, random: Random) -> int:
        fitness = population.fitness
        winner = random.below(len(fitness))
        least = fitness[winner]
        for _ in range(self.entrants - 1):
            rival = random.below(len(fitness))
            winner = rival if fitness[rival] < least else winner
            least = min(least, fitness[rival])
        return winner
