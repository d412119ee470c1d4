"""Tells apart machines whose arithmetic could give other runs."""

import hashlib
import math
from functools import cache

import numpy as np

FUNCTIONS = ("sin", "cos", "tan", "tanh", "exp", "log")


@cache
def maths_fingerprint() -> str:
    """The engine uses the C library, as `math` does. Targets come from numpy, which has its own."""
    points = np.arange(1, 4000) / 97
    digest = hashlib.sha256((points**points).tobytes())
    for name in FUNCTIONS:
        digest.update(getattr(np, name)(points).tobytes())
        digest.update(np.array(list(map(getattr(math, name), points.tolist()))).tobytes())
    return digest.hexdigest()[:12]
