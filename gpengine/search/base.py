"""The search interface: a component with its settings, and the record that it allocates."""

from abc import abstractmethod
from typing import Any, ClassVar, Protocol

from gpengine.components.component import Component
from gpengine.kernels.random import Random
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.schema.presentation import Presentation, Section, always, setting
from gpengine.search.selection.base import Selection, Selector


class Survival(Protocol):
    """Decides which offspring enter the population. They are bred and scored a cohort at a time.

    It is a `@record` whose methods are kernels.
    """

    @property
    def offspring(self) -> Population:
        """Room for one cohort."""

    @property
    def always_random(self) -> bool:
        """Whether every generation is drawn afresh, like the first."""

    def begin_cohort(self, population: Population) -> int:
        """Fill the first places among the offspring without breeding, and return how many."""

    def choose_survivors(self, population: Population, random: Random) -> Span:
        """Put scored offspring into the population, and return the places that they have taken."""


class Search(Component):
    """The base class of search algorithms. It holds their settings, and allocates a `Survival`."""

    breeds: ClassVar[bool] = False
    keeps_front: ClassVar[bool] = False  # Whether a run's result includes its Pareto front.

    def own_selector(self, survival: Any) -> Selector | None:
        """How it chooses parents, if that is not up to the `selection` setting."""
        return None

    @abstractmethod
    def allocate(self, population: Population) -> Survival: ...


class BreedingSearch(Search):
    """A search that breeds from selected parents, and so has a selection method."""

    breeds = True

    selection: str = setting(
        "tournament",
        f"How parents are chosen: {Selection.describe_choices()}.",
        Presentation(
            Section.SELECTION,
            "the selection method was {}",
            is_stated=always,
            choices=Selection.implementations,
        ),
    )
