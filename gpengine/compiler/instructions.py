"""What kernels need from the processor and the system, and numba lacks.

Those with no body exist only in compiled code, and `intrinsics.py` emits them.
"""

from typing import Any

import numpy as np

from gpengine.compiler.kernel import kernel


def count_ones(word: int) -> int:
    """The number of bits that are set."""
    raise NotImplementedError


def either(condition: bool, if_true: Any, if_false: Any) -> Any:
    """A choice between two values that is never compiled to a branch."""
    raise NotImplementedError


def look_up_bits(table: int, operands: tuple[int, ...]) -> int:
    """A truth table of up to six arguments, applied to each of the operands' 64 bits."""
    raise NotImplementedError


def thread_seconds() -> float:
    """This thread's CPU time."""
    raise NotImplementedError


def set_loop_budget(turns: int) -> None:
    """In a `@guarded` kernel: set the budget of each loop in what it goes on to call."""
    raise NotImplementedError


def charge_turns(turns: int) -> None:
    """In one of the engine's slow kernels: say what a call of it costs a plug-in's loop."""
    raise NotImplementedError


@kernel
def bits_of(number: float) -> int:
    return np.float64(number).view(np.int64)  # type: ignore[return-value]


@kernel
def signed(number: int) -> int:
    """Numba makes a float of any sum of signed and unsigned words."""
    return np.int64(number)  # type: ignore[return-value]


@kernel
def number_from(bits: int) -> float:
    return np.int64(bits).view(np.float64)


@kernel
def unsigned(number: int) -> int:
    """Numba checks a signed index for being negative, each time that it is used."""
    return np.uint32(number)  # type: ignore[return-value]
