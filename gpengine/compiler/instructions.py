"""Low-level operations that kernels need and numba lacks, such as bit counts and casts.

Those with no body exist only in compiled code, and `intrinsics.py` emits them.
"""

from typing import Any

import numpy as np

from gpengine.compiler.kernel import kernel


def count_ones(word: int) -> int:
    """The number of bits that are set."""
    raise NotImplementedError


def branchless_select(condition: bool, if_true: Any, if_false: Any) -> Any:
    """Choose between two values with a conditional move, never a branch."""
    raise NotImplementedError


def look_up_bits(table: int, operands: tuple[int, ...]) -> int:
    """Apply a truth table of up to six arguments to each of the operands' 64 bit positions."""
    raise NotImplementedError


def vector_sum(values: Any) -> float:
    """The sum of a row. This and the next two add in 16 lanes, in one order on every processor."""
    raise NotImplementedError


def absolute_sum(values: Any) -> float:
    """The sum of a row's absolute values."""
    raise NotImplementedError


def centred_dot(first: Any, first_centre: float, second: Any, second_centre: float) -> float:
    """The sum of (first - its centre) x (second - its centre), over the length of `first`."""
    raise NotImplementedError


def thread_seconds() -> float:
    """This thread's CPU time."""
    raise NotImplementedError


def set_loop_budget(turns: int) -> None:
    """In a `@guarded` kernel, set the budget of each loop in the code that it goes on to call."""
    raise NotImplementedError


def charge_turns(turns: int) -> None:
    """In a slow engine kernel, declare how many turns a call costs a plug-in's loop."""
    raise NotImplementedError


@kernel
def bits_of(number: float) -> int:
    """Reinterpret a float's 64 bits as an integer."""
    return np.float64(number).view(np.int64)  # type: ignore[return-value]


@kernel
def signed(number: int) -> int:
    """Cast to int64, since numba makes a float of any sum of signed and unsigned words."""
    return np.int64(number)  # type: ignore[return-value]


@kernel
def float_from_bits(bits: int) -> float:
    """Reinterpret an integer's 64 bits as a float. The inverse of `bits_of`."""
    return np.int64(bits).view(np.float64)


@kernel
def unsigned(number: int) -> int:
    """Cast an index to uint32, since numba checks a signed one for being negative at each use."""
    return np.uint32(number)  # type: ignore[return-value]
