"""The engine's own sine, cosine, exponential and logarithm, for calling from Python."""

import math

from numba import njit

from gpengine.compiler.intrinsics import register_intrinsics
from gpengine.compiler.registration import register_new_kernels
from gpengine.kernels.elementary import LARGEST_ANGLE, exponential, logarithm, sine

register_intrinsics()
register_new_kernels()
_sine = njit(lambda x, quarters: sine(x, quarters))
_log = njit(lambda x: logarithm(x))
ELEMENTARY = {
    "sin": lambda x: math.sin(x) if LARGEST_ANGLE < abs(x) < math.inf else _sine(x, 0),
    "cos": lambda x: math.cos(x) if LARGEST_ANGLE < abs(x) < math.inf else _sine(x, 1),
    "exp": njit(lambda x: exponential(x)),
    "log": _log,
    "plog": lambda x: _log(abs(x)) if x else 0.0,
}
