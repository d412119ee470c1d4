"""The interface of an evaluator, which computes programs' errors on one kind of problem."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

from gpengine import limits
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.graph import Programs
from gpengine.problems.language import Language
from gpengine.problems.primitives import Primitive


class Fitting(NamedTuple):
    """How a regression program's outputs become predictions, and how those are judged."""

    fits_weights: bool = False  # By least squares, with an intercept.
    standardises: bool = False  # The inputs and the target, by the training rows.
    is_squared: bool = False  # Whether selection sees squared errors, and not absolute ones.
    size_penalty: float = 0.0  # For each node, in units of rows x log(squared error).
    weight_penalty: float = 0.0  # The share that each unit of squared weight adds to the loss.
    sample_rows: int = limits.DATA_ROWS  # The most training rows that evolution sees.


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
    fitting: Fitting | None = None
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

    def measure(
        self, programs: Programs, population: Population, cases: CaseSet, outcome: Any
    ) -> None:
        """Fill in those of an outcome's named measures that apply to the first individual."""
