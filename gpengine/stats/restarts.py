"""Koza's R: the number of independent runs needed to find a solution with probability z."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpengine.errors import InputError

Z = 0.99


def runs_needed(proportion: ArrayLike, z: float = Z, round_up: bool = False) -> NDArray[Any]:
    """R(p) = ln(1 - z) / ln(1 - p): the runs that find a solution with probability z."""
    if not 0 < z < 1:
        raise InputError(f"z must be between 0 and 1, not {z}")
    with np.errstate(divide="ignore"):
        runs = np.abs(np.log1p(-z) / np.log1p(-np.minimum(proportion, z)))
    # R(0.9) is 2 but for rounding error, and must not become 3.
    return np.ceil(runs - 1e-9) if round_up else runs


@dataclass(frozen=True)
class Restarts:
    """The options for R: the required probability of a solution, and whether to round R up."""

    z: float = Z
    round_up: bool = False

    def effort(self, cost: ArrayLike, proportion: ArrayLike) -> NDArray[Any]:
        """cost × R(proportion): the cost of enough runs, if each is cut off at this cost."""
        return np.multiply(cost, runs_needed(proportion, self.z, self.round_up))


DEFAULT_RESTARTS = Restarts()
