"""Decorators that mark the functions and records that compiled code may use. Imports no numba.

A kernel is a function, or a method of a `@record`, that is inlined into one compiled entry point.
That keeps no reference counts, which would cost nine tenths of its speed. So Python allocates every
buffer, and a kernel cannot return an array, use an array expression, copy a slice, sort or call
`.max()`.
"""

from collections.abc import Callable
from typing import Any

# Every kernel so far, and whether it is inlined. Numba is told of them just before it compiles.
KERNELS: dict[Callable[..., Any], bool] = {}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Let compiled code call a function or a record's method."""
    KERNELS[function] = True
    return function


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `kernel`, for a long function with several callers: it is compiled once, not inlined."""
    KERNELS[function] = False
    return function


def record[Record: type](named_tuple: Record) -> Record:
    """Mark a NamedTuple that is passed to compiled code."""
    # Numba tells named tuples apart by name, so two with one name would run each other's code.
    named_tuple.__name__ = f"{named_tuple.__module__}.{named_tuple.__name__}"
    return named_tuple
