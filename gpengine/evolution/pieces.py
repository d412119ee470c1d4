"""The parts of a run that can be swapped. Each is a `@record` whose methods are kernels."""

from typing import Protocol

from gpengine.evolution.arena import Arena
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random


class Scorer(Protocol):
    def score(self, arena: Arena, population: Population, cases: int) -> None:
        """Fill in every individual's results: on the first `cases` cases, and on the goal."""

    def forget_values(self) -> None:
        """Drop anything kept by node number, because the numbers are about to be reused."""


class Selection(Protocol):
    def select(self, population: Population, random: Random) -> int:
        """Choose a parent."""


class Variation(Protocol):
    def breed(
        self, arena: Arena, population: Population, place: int, selection: Selection, random: Random
    ) -> int:
        """Make offspring from `place` on in one breeding event, and return how many."""


class Staging(Protocol):
    def is_goal(self, stage: int) -> bool: ...

    def stage_cases(self, stage: int) -> int:
        """How many of the goal's cases the stage scores on."""

    def hands_over(self, stage: int, generation: int, population: Population) -> bool:
        """Whether an early stage ends, now that it has scored the population."""
