"""Tournament selection."""

from typing import NamedTuple

from gpengine import limits
from gpengine.compiler.kernel import kernel, record
from gpengine.components.component import Component
from gpengine.kernels.random import Random
from gpengine.population import Population
from gpengine.records import Array
from gpengine.schema.presentation import Presentation, Section, always, setting
from gpengine.schema.settings import Count
from gpengine.search.selection.base import Selection


class TournamentSettings(Component):
    """The tournament size, which tournament selection and steady-state search share."""

    tournament: Count = setting(
        7,
        "Individuals drawn, with replacement, to choose each parent. In steady state as many are "
        "drawn to choose the one that a child replaces.",
        Presentation(Section.SELECTION, "the tournament size was {}", is_stated=always),
        le=limits.POPULATION,
    )


class Tournament(TournamentSettings, Selection):
    """Chooses each parent as the fittest of `tournament` random individuals."""

    name = "tournament"

    def allocate(self, population: Population) -> TournamentSelector:
        return TournamentSelector(self.tournament)


@record
class TournamentSelector(NamedTuple):
    """The fittest of some individuals drawn with replacement. The first drawn wins a tie."""

    tournament_size: int

    @kernel
    def prepare(self, population: Population) -> None:
        pass

    @kernel
    def select(self, population: Population, random: Random) -> int:
        return hold_tournament(population.fitness, self.tournament_size, 1, random)


@kernel
def hold_tournament(fitness: Array, tournament_size: int, sign: int, random: Random) -> int:
    """The fittest of `tournament_size` random individuals or, with a sign of -1, the least fit."""
    winner = random.below(len(fitness))
    least = sign * fitness[winner]
    for _ in range(tournament_size - 1):
        rival = random.below(len(fitness))
        winner = rival if sign * fitness[rival] < least else winner
        least = min(least, sign * fitness[rival])
    return winner
