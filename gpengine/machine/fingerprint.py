"""Identifies a machine's maths libraries, since different ones can give different runs."""

import hashlib
import math
from functools import cache

import numpy as np

FUNCTIONS = ("sin", "cos", "tan", "tanh", "exp", "log")


@cache
def maths_fingerprint() -> str:
    """A hash of this machine's results for the elementary functions.

    It covers the C library, which the engine uses as `math` does, and numpy's own functions, which
    compute the regression targets.
    """
    points = np.arange(1, 4000) / 97
    digest = hashlib.sha256((points**points).tobytes())
    for name in FUNCTIONS:
        digest.update(getattr(np, name)(points).tobytes())
        digest.update(np.array(list(map(getattr(math, name), points.tolist()))).tobytes())
    return digest.hexdigest()[:12]
