"""The parts of a run that can be swapped. Each is a `@record` whose methods are kernels."""

from typing import Protocol, Self

from gpengine.evolution.arena import Arena
from gpengine.evolution.case_set import CaseSet
from gpengine.evolution.population import Population, Span
from gpengine.evolution.random import Random
from gpengine.experiment import Experiment
from gpengine.memory import Room


class Scorer(Protocol):
    def with_capacity(self, experiment: Experiment, nodes: int, room: Room) -> Self:
        """The same scorer, for a larger arena. Not a kernel."""

    def prepare_runs(self, experiment: Experiment, seed: int, runs: range) -> int:
        """Get ready for the first so many of these runs, and return how many. Not a kernel."""

    def begin_run(self, run: int) -> None: ...

    def score(self, arena: Arena, population: Population, cases: CaseSet, cohort: Span) -> None:
        """Add the cohort's errors, on the chosen cases and on all, to its cleared scores."""

    def forget_values(self) -> None:
        """Drop anything kept by node number, because the numbers are about to be reused."""

    def freeze(self, arena: Arena, population: Population, cases: CaseSet) -> None:
        """Define the primitives that stand for the phase's best individual from now on."""

    def test_error(self, arena: Arena, population: Population, cases: CaseSet) -> float:
        """The best individual's mean error on the test set, or NaN if there is none."""


class Selection(Protocol):
    def prepare(self, population: Population) -> None:
        """Take note of new scores."""

    def select(self, population: Population, random: Random) -> int:
        """Choose a parent."""


class Variation(Protocol):
    def breed(
        self,
        arena: Arena,
        population: Population,
        places: Span,
        selection: Selection,
        random: Random,
    ) -> int:
        """Fill the first of these places with one breeding event, and return how many."""
