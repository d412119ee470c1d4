"""The base class of problem definitions: their inputs, functions, cases and capabilities."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from gpengine.problems.primitives import Constants, Primitive


@dataclass(frozen=True, kw_only=True, eq=False)
class Definition(ABC):
    """A problem, apart from the choices that an experiment makes of it."""

    all_functions: ClassVar[tuple[Primitive, ...]]  # Those that an experiment may choose from.
    kind: ClassVar[str]  # It names the evaluator, and the plug-in functions that suit it.

    # What a kind of problem can do. Code asks these, and never what class a problem is.
    has_cases: ClassVar[bool] = True  # Separate ones, which can be scored in subsets.
    has_values: ClassVar[bool] = True  # Its nodes have values, which can be passed to an ADF.
    has_real_numbers: ClassVar[bool] = False  # So constants, and errors that are not whole.
    has_steps: ClassVar[bool] = False
    has_rows: ClassVar[bool] = False  # It is a user's table, which can be split.
    can_freeze: ClassVar[bool] = False  # A stage's solution can become a function.

    inputs: tuple[str, ...]
    functions: tuple[Primitive, ...]
    outputs: tuple[str, ...] = ("main",)
    constants: Constants | None = None
    family: str | None = None  # A smaller member of the family can be an early stage.

    @property
    @abstractmethod
    def cases(self) -> int:
        """The number of fitness cases in the training set."""

    @property
    def test_cases(self) -> int:
        """The number of cases in the test set."""
        return 0

    def worst_error(self, cases: int) -> float | None:
        """The greatest possible error on this many cases, or None if it is unbounded."""
        return None

    def typical_target(self) -> float:
        """The size of the values that programs should give, to judge rounding error by."""
        return 1.0


@dataclass(frozen=True, kw_only=True, eq=False)
class UnknownProblem(Definition):
    """A placeholder for the problem of imported runs, which another system did."""

    all_functions = ()
    kind = "unknown"

    inputs: tuple[str, ...] = ("unknown",)
    functions: tuple[Primitive, ...] = ()

    @property
    def cases(self) -> int:
        return 1


@dataclass(frozen=True)
class ProblemInstance:
    """A definition, with the choices that an experiment has made of it."""

    definition: Definition
    cases: int  # How many of the definition's cases are used, from the first.
    steps: int
    threshold: float | None  # The mean error that counts as solved. With none, every case must hit.
    uses_squares: bool  # Whether that mean is of squared errors, over the target's variance.
