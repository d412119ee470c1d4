"""Centres and scales the columns of a table by its training rows."""

import math
from typing import NamedTuple

import numpy as np

from gpengine.problems.regression.definition import Reals


class Standardisation(NamedTuple):
    """The mean and the standard deviation of each column. A constant column's deviation is 0."""

    means: Reals
    deviations: Reals

    @classmethod
    def of(cls, training: Reals) -> Standardisation:
        means, deviations = np.zeros((2, len(training)))
        for place, column in enumerate(training):
            # Scaling by a power of two is exact, and keeps squares from overflow and underflow.
            _, exponent = math.frexp(np.abs(column).max())
            scaled = np.ldexp(column, -exponent)
            means[place] = math.ldexp(scaled.mean(), exponent)
            deviations[place] = math.ldexp(scaled.std(), exponent) if np.ptp(scaled) else 0.0
        return cls(means, deviations)

    def apply(self, table: Reals) -> None:
        """Standardise the columns in place. One that was constant in training becomes all zeros."""
        for column, mean, deviation in zip(table, self.means, self.deviations, strict=True):
            column[:] = (column - mean) / deviation if deviation else 0.0
