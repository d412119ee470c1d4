"""What all Boolean problems share: their functions and their cases."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gpengine import limits
from gpengine.errors import InputError
from gpengine.primitives import Primitive

AND = Primitive("and", 2)
OR = Primitive("or", 2)
NAND = Primitive("nand", 2)
NOR = Primitive("nor", 2)
NOT = Primitive("not", 1)
IF = Primitive("if", 3)

# Bit i is the result when argument k equals bit k of i.
TRUTH_TABLES = {AND: 0b1000, OR: 0b1110, NAND: 0b0111, NOR: 0b0001, NOT: 0b01, IF: 0b11011000}

CaseNumbers = NDArray[np.int64]


@dataclass(frozen=True)
class BooleanProblem:
    """A truth table to learn. In case number c, input k has the value of bit k of c."""

    inputs: tuple[str, ...]
    functions: tuple[Primitive, ...]
    target: Callable[[CaseNumbers], NDArray[np.bool_]]

    @property
    def cases(self) -> int:
        return 2 ** len(self.inputs)


def data_inputs(count: int) -> tuple[str, ...]:
    if not 2 <= count <= limits.BOOLEAN_INPUTS:
        raise InputError(f"takes 2 to {limits.BOOLEAN_INPUTS} inputs, not {count}")
    return tuple(f"d{bit}" for bit in range(count))
