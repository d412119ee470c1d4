"""Random search, the baseline that any other should beat."""

from collections.abc import Iterator

from gpengine.components.setup import RunSetup
from gpengine.population import Population
from gpengine.schema.settings import Fault
from gpengine.search.base import Search
from gpengine.search.replacement import Replacement


class RandomSearch(Search):
    """Draws a new random population each generation."""

    name = "random"
    summary = "draws every generation afresh, as a baseline"

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if any(stage.cases for stage in setup.stages):
            yield Fault("search", "random search keeps no population to carry over from a stage")

    def allocate(self, population: Population) -> Replacement:
        return Replacement.of_everyone(population, elites=0)._replace(always_random=True)
