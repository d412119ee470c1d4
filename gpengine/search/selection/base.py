"""The selection interface: a component with its settings, and the record that it allocates."""

from abc import abstractmethod
from typing import ClassVar, Protocol

from gpengine.components.component import Component
from gpengine.kernels.random import Random
from gpengine.population import Population


class Selector(Protocol):
    """Chooses parents. It is a `@record` whose methods are kernels."""

    def prepare(self, population: Population) -> None:
        """Precompute what `select` needs from the latest scores."""

    def select(self, population: Population, random: Random) -> int:
        """Return the index of a parent."""


class Selection(Component):
    """The base class of selection methods. It holds their settings, and allocates a `Selector`."""

    # If true, `population.case_errors` is kept for it, and no fitness can be set.
    reads_case_errors: ClassVar[bool] = False

    @abstractmethod
    def allocate(self, population: Population) -> Selector: ...
