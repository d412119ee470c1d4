"""The definition of a Boolean problem, and the built-in Boolean functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpengine import limits
from gpengine.errors import InputError
from gpengine.problems.definition import Definition
from gpengine.problems.primitives import Primitive

AND = Primitive("and", 2)
OR = Primitive("or", 2)
NAND = Primitive("nand", 2)
NOR = Primitive("nor", 2)
NOT = Primitive("not", 1)
IF = Primitive("if", 3)

# Bit i is the result when argument k equals bit k of i.
TRUTH_TABLES = {
    AND: 0b1000,
    OR: 0b1110,
    NAND: 0b0111,
    NOR: 0b0001,
    NOT: 0b01,
    IF: 0b11011000,
    Primitive("xor", 2): 0b0110,
    Primitive("xnor", 2): 0b1001,
    Primitive("and-not", 2): 0b0010,
}

CaseNumbers = NDArray[np.int64]


@dataclass(frozen=True, kw_only=True, eq=False)
class BooleanProblem(Definition):
    """A truth table to learn.

    In case number c, input k is bit k of c, and output k should be bit k of `target(c)`.
    Where that bit of `cares(c)` is clear, either value is right.
    """

    all_functions = tuple(TRUTH_TABLES)
    kind = "Boolean"
    can_freeze = True

    target: Callable[[CaseNumbers], NDArray[Any]]
    cares: Callable[[CaseNumbers], NDArray[Any]] = lambda cases: np.full_like(cases, -1)

    @property
    def cases(self) -> int:
        return 2 ** len(self.inputs)

    def worst_error(self, cases: int) -> float:
        return cases * len(self.outputs)


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """Names such as d0, d1, d2."""
    return tuple(f"{letter}{bit}" for bit in range(count))


def data_inputs(count: int) -> tuple[str, ...]:
    """The input names d0, d1 and so on. Refuse a count that is out of range."""
    if not 2 <= count <= limits.BOOLEAN_INPUTS:
        raise InputError(f"takes 2 to {limits.BOOLEAN_INPUTS} inputs, not {count}")
    return numbered("d", count)
