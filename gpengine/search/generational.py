"""Generational search, as Koza describes it."""

from collections.abc import Iterator

from gpengine.components.setup import RunSetup
from gpengine.population import Population
from gpengine.schema.presentation import Presentation, Section, setting
from gpengine.schema.settings import Fault, Whole
from gpengine.search.base import BreedingSearch
from gpengine.search.replacement import Replacement


class Generational(BreedingSearch):
    """Replaces the whole population each generation, with optional elitism."""

    name = "generational"
    summary = "replaces the whole population at once"

    elitism: Whole = setting(
        0,
        "How many of the fittest are copied into the next generation.",
        Presentation(Section.SELECTION, "the number of elites was {}"),
        ge=0,
    )

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if self.elitism >= setup.population:
            yield Fault("elitism", "must be less than the population")

    def allocate(self, population: Population) -> Replacement:
        return Replacement.of_everyone(population, self.elitism)
