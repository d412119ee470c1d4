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
