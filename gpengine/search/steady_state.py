"""Steady-state search: each child replaces the loser of a tournament."""

from collections.abc import Iterator

from gpengine.components.setup import RunSetup
from gpengine.population import Population
from gpengine.schema.settings import Fault
from gpengine.search.base import BreedingSearch
from gpengine.search.replacement import Replacement
from gpengine.search.selection.tournament import TournamentSettings
from gpengine.stages.stage import Pick


class SteadyState(TournamentSettings, BreedingSearch):
    """Breeds and scores one child at a time, which enters the population at once."""

    name = "steady-state"
    summary = "one individual at a time"

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if any(stage.pick is Pick.REDRAWN for stage in setup.stages):
            yield Fault("search", "redrawn cases need a whole generation scored at once")

    def allocate(self, population: Population) -> Replacement:
        return Replacement.of_one_loser(population, self.tournament)
