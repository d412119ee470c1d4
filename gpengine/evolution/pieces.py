"""The parts of a run that can be swapped. Each is a `@record` whose methods are kernels.

Plug-ins and built-in pieces follow the same protocols.
"""

from typing import NamedTuple, Protocol, Self

from gpengine.evolution.arena import Arena
from gpengine.evolution.case_set import CaseSet
from gpengine.evolution.population import Population, Span
from gpengine.evolution.random import Random
from gpengine.experiment import Experiment
from gpengine.memory import Room
lazy from gpengine.evolution.trees import Trees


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


class Fitness(Protocol):
    def prepare(self, population: Population) -> None:
        """Take note of new errors."""

    def rate(self, population: Population, individual: int, size: int) -> float:
        """What selection sees. Lower is better."""


class Variation(Protocol):
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        """The child's tree, in place of this one of its parent's."""


class Situation(NamedTuple):
    """How an automatic stage stands, just after a scoring."""

    generation: int
    cases: int
    goal_cases: int
    passed: bool  # Whether an individual has all of the stage's cases right.
    stalled: int  # Generations since the least error fell, or the cases changed.


class Staging(Protocol):
    def choose_cases(self, stage: Situation) -> int:
        """How many of the first cases to score on from now."""
