from typing import NamedTuple

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random
from gpengine.records import Records


@record
class Tournament(NamedTuple):
    """The fittest of some individuals drawn with replacement. The first drawn wins a tie."""

    entrants: int

    @kernel
    def prepare(self, population: Population) -> None:
        pass

    @kernel
    def select(self, population: Population, random: Random) -> int:
        return hold_tournament(population.fitness, self.entrants, 1, random)


@kernel
def hold_tournament(fitness: Records, entrants: int, sign: int, random: Random) -> int:
    """With a sign of -1, the least fit wins."""
    winner = random.below(len(fitness))
    least = sign * fitness[winner]
    for _ in range(entrants - 1):
        rival = random.below(len(fitness))
        winner = rival if sign * fitness[rival] < least else winner
        least = min(least, sign * fitness[rival])
    return winner
