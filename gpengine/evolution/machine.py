"""The things that kernels need from the processor and the system, and numba lacks."""

import time
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import types
from numba.extending import intrinsic

from gpengine.evolution.kernel import kernel
from gpengine.records import Records

_THREAD_CLOCK = time.CLOCK_THREAD_CPUTIME_ID
_clock_gettime = types.ExternalFunction("clock_gettime", types.intc(types.intc, types.uintp))


def _type_count_ones(typing_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


count_ones = cast(Callable[[int], int], intrinsic(_type_count_ones))


def _type_either(typing_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return if_true(types.boolean, if_true, if_true), emit


# A choice between two values that is never compiled to a branch.
either = cast(Callable[[Any, Any, Any], Any], intrinsic(_type_either))


@kernel
def thread_seconds(timespec: Records) -> float:
    """This thread's CPU time. `timespec` is room for two 64-bit integers."""
    _clock_gettime(_THREAD_CLOCK, timespec.ctypes.data)
    return timespec[0] + timespec[1] * 1e-9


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
