"""The interface of an evaluator, which computes programs' errors on one kind of problem."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, Self

from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.graph import Programs
from gpengine.problems.language import Language
from gpengine.problems.primitives import Primitive


@dataclass(frozen=True)
class EvaluatorSetup:
    """The facts about an experiment that an evaluator is allocated from."""

    problem: ProblemInstance
    language: Language
    individuals: int
    max_depth: int
    max_size: int
    nodes: int  # The most that the graph can hold.
    sizes: BufferSizes
    plugin_functions: Mapping[Primitive, Any] = frozendict()  # The record of each.


class Evaluator(Protocol):
    """Computes the errors of programs on one kind of problem.

    It is a `@record`. The first five methods are plain Python, and the rest are kernels.
    """

    @classmethod
    def allocate(cls, setup: EvaluatorSetup) -> Self: ...

    @staticmethod
    def preferred_nodes(nodes: int) -> int:
        """The size that the graph should start with, given the representation's choice."""

    @staticmethod
    def words_per_node(setup: EvaluatorSetup) -> int:
        """The number of 64-bit words that the evaluator keeps for each node."""

    def with_more_nodes(self, setup: EvaluatorSetup) -> Self:
        """The same evaluator, for a larger graph."""

    def prepare_runs(self, problem: ProblemInstance, seed: int, runs: range) -> int:
        """Prepare the data for as many of these runs as fit, from the first. Return how many."""

    def begin_run(self, run: int) -> None: ...

    def add_errors(
        self, programs: Programs, population: Population, cases: CaseSet, cohort: Span
    ) -> None:
        """Add the cohort's errors, on the chosen cases and on all, to its cleared scores."""

    def forget_values(self) -> None:
        """Clear everything cached by node number, because the numbers are about to be reused."""

    def freeze(self, programs: Programs, population: Population, cases: CaseSet) -> None:
        """Define the primitives that stand for the first individual in later phases."""

    def test_error(self, programs: Programs, population: Population, cases: CaseSet) -> float:
        """The first individual's mean error on the test set, or NaN if there is none."""
