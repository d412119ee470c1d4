"""Fitness functions, which turn an error into the value that selection uses. Lower is better."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from gpengine.compiler.kernel import kernel, record
from gpengine.components.component import Component
from gpengine.components.setup import RunSetup
from gpengine.population import Population
from gpengine.schema.presentation import Presentation, Section, setting
from gpengine.schema.settings import Fault, Real


class FitnessFunction(Protocol):
    """Computes fitness from errors. It is a `@record` whose methods are kernels."""

    def prepare(self, population: Population) -> None:
        """Precompute what `rate` needs. This is called after each scoring."""

    def rate(self, population: Population, individual: int, size: int) -> float:
        """The fitness of an individual that has `size` nodes."""


class Fitness(Component):
    """The settings of the fitness function: parsimony pressure, or a plug-in."""

    parsimony: Real = setting(
        0,
        "Selection adds this much error for each node. Where errors are whole numbers, a tiny "
        "value such as 1e-7 only breaks ties.",
        Presentation(Section.SELECTION, "the penalty for each node was {}"),
        ge=0,
        le=1e9,
    )
    fitness: str | None = setting(
        None,
        "A plug-in's fitness function, for selection to see in place of error.",
        Presentation(Section.PLUGINS, "the added fitness function was {}"),
    )

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if self.fitness and self.parsimony:
            yield Fault("fitness", "takes the place of parsimony")

    def allocate(self) -> FitnessFunction:
        return Parsimony(float(self.parsimony))


@record
class Parsimony(NamedTuple):
    """The built-in fitness: the error, and a penalty for each node."""

    penalty: float

    @kernel
    def prepare(self, population: Population) -> None:
        pass

    @kernel
    def rate(self, population: Population, individual: int, size: int) -> float:
        error = population.error[individual]
        return error + self.penalty * size if self.penalty else error
