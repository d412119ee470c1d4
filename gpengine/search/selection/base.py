"""The selection interface: a component with its settings, and the record that it allocates."""

from abc import abstractmethod
from typing import ClassVar, Protocol

from gpengine.components.component import Component
from gpengine.kernels.random import Random
from gpengine.population import Population


class Selector(Protocol):
    """A `@record` whose methods are kernels."""

    def prepare(self, population: Population) -> None:
        """Take note of new scores."""

    def select(self, population: Population, random: Random) -> int:
        """Choose a parent."""


class Selection(Component):
    # If it does, `population.case_errors` is kept for it, and no fitness can be set.
    reads_case_errors: ClassVar[bool] = False

    @abstractmethod
    def allocate(self, population: Population) -> Selector: ...
