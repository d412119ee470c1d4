"""The definition of a symbolic-regression problem: its functions, and how points are sampled."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpengine.problems.definition import Definition
from gpengine.problems.primitives import Primitive

# A case is a hit when its absolute error is at most this.
TOLERANCE = 0.01
# A user's table is solved at this coefficient of determination.
R_SQUARED = 0.999

Reals = NDArray[Any]


class Operation(IntEnum):
    """The built-in functions. The first five and AQ are binary. A leading P means protected."""

    ADD, SUBTRACT, MULTIPLY, PDIV, DIVIDE = range(5)
    SIN, COS, EXP, PLOG, LOG, PSQRT, SQRT, INV, NEG, SQUARE, CUBE, TAN, TANH = range(5, 18)
    AQ = 18  # The analytic quotient, a / sqrt(1 + b²).


_SIGNS = {"ADD": "+", "SUBTRACT": "-", "MULTIPLY": "*", "DIVIDE": "/"}


def _primitive_for(operation: Operation) -> Primitive:
    name = _SIGNS.get(operation.name, operation.name.lower())
    return Primitive(name, 1 if Operation.SIN <= operation < Operation.AQ else 2)


OPERATIONS = {_primitive_for(operation): operation for operation in Operation}


def operators(names: str) -> tuple[Primitive, ...]:
    """The built-in functions in a space-separated list of names."""
    return tuple(primitive for primitive in OPERATIONS if primitive.name in names.split())


def target_spread(targets: Reals) -> float:
    """The standard deviation that R² measures errors against.

    Equal targets have none, so their size stands in, as in the uncentred R².
    """
    largest = float(np.abs(targets).max())
    if targets.min() == targets.max():
        spread = largest
    else:
        # Scaling by a power of two is exact, and keeps the squares from overflow and underflow.
        _, exponent = math.frexp(largest)
        spread = math.ldexp(np.ldexp(targets, -exponent).std(), exponent)
    return max(spread, math.ulp(0))  # Errors are divided by it.


class Uniform(NamedTuple):
    """Points that are drawn uniformly at random, anew for each run."""

    low: float
    high: float
    points: int

    def size(self, variables: int) -> int:
        return self.points

    def sample(self, variables: int, bits: np.random.BitGenerator) -> Reals:
        # Numpy promises the same raw bits in every release, but not the same `uniform`.
        shares = (bits.random_raw((variables, self.points)) >> 11) * 2.0**-53
        return self.low + (self.high - self.low) * shares


class Grid(NamedTuple):
    """Points on a regular grid: every combination of evenly spaced values."""

    low: float
    high: float
    values: int

    def size(self, variables: int) -> int:
        return self.values**variables

    def sample(self, variables: int, bits: np.random.BitGenerator) -> Reals:
        axes = [np.linspace(self.low, self.high, self.values)] * variables
        return np.reshape(np.meshgrid(*axes), (variables, -1))


@dataclass(frozen=True, kw_only=True, eq=False)
class RegressionProblem(Definition):
    """The base class of symbolic-regression problems."""

    all_functions = tuple(OPERATIONS)
    kind = "regression"
    has_real_numbers = True

    def typical_target(self) -> float:
        return float(np.median(np.abs(self.table(seed=0, run=1)[-1])))

    @abstractmethod
    def table(self, seed: int, run: int) -> Reals:
        """A run's points, training first: a row for each input, and then the target."""


@dataclass(frozen=True, kw_only=True, eq=False)
class FormulaProblem(RegressionProblem):
    """A benchmark whose targets come from a formula, with a training set and perhaps a test set."""

    target: Callable[..., Reals]  # Takes an array for each input.
    training: Uniform | Grid
    testing: Uniform | Grid | None = None

    @property
    def cases(self) -> int:
        return self.training.size(len(self.inputs))

    @property
    def test_cases(self) -> int:
        return self.testing.size(len(self.inputs)) if self.testing else 0

    def table(self, seed: int, run: int) -> Reals:
        bits = np.random.SFC64([seed, run])
        sets = filter(None, (self.training, self.testing))
        points = np.hstack([point_set.sample(len(self.inputs), bits) for point_set in sets])
        return np.vstack([points, self.target(*points)])


@dataclass(frozen=True, kw_only=True, eq=False)
class TableProblem(RegressionProblem):
    """A user's table of points. A missing input is NaN in `columns`, and is filled in for a run."""

    has_rows = True

    columns: Reals
    held_out: int
    has_fixed_test: bool = False  # Whether the last rows are the test set of every run.
    split_seed: int = 0  # With 0, the splits come from the experiment's seed.

    @property
    def cases(self) -> int:
        return self.columns.shape[1] - self.held_out

    @property
    def test_cases(self) -> int:
        return self.held_out

    def row_order(self, seed: int, run: int) -> NDArray[np.intp]:
        """A run's training rows and then its test rows, each in the table's order."""
        if self.has_fixed_test or not self.held_out:
            return np.arange(self.columns.shape[1])
        draws = np.random.SFC64([self.split_seed or seed, run]).random_raw(self.columns.shape[1])
        is_test = draws >= np.partition(draws, self.cases)[self.cases]
        return np.argsort(is_test, kind="stable")

    def table(self, seed: int, run: int) -> Reals:
        table = self.columns[:, self.row_order(seed, run)]
        for column in table:
            if (is_missing := np.isnan(column)).any():
                column[is_missing] = fill_value(column[: self.cases])
        return table


def fill_value(training: Reals) -> float:
    """What stands in for a missing input: the median of the training rows that have one."""
    known = training[~np.isnan(training)]
    return float(np.median(known)) if len(known) else 0.0
