"""Fits the weights of a sum of rows to a target, keeping what it learns about each row.

A child shares all but one of its genes with a parent, so it costs one new row of the Gram matrix.
"""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.instructions import centred_dot, signed, unsigned, vector_sum
from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.hashing import extend_hash
from gpengine.kernels.normal_equations import solve_normal_equations
from gpengine.records import Array

# A row is constant if its deviation is under this share of its mean: the rest is rounding error.
MIN_DEVIATION_SHARE = 1e-10
PAIR_SLOTS = 2**13

# `scale` makes the centred row a unit vector, or is 0 for a constant row and NaN for a broken one.
ROW = np.dtype([("epoch", "i8"), ("mean", "f8"), ("scale", "f8"), ("with_target", "f8")])
PAIR = np.dtype([("key", "i8"), ("correlation", "f8")])
FIT = np.dtype(
    [("epoch", "i8"), ("target_epoch", "i8"), ("target_mean", "f8"), ("intercept", "f8")]
)


@record
class LeastSquares(NamedTuple):
    """Working space for a fit. What it caches is good until the epoch changes."""

    summaries: Array  # By row.
    pairs: Array  # A cache in which each pair of rows has one possible slot.
    state: Array
    terms: Array  # The rows to be summed.
    weights: Array  # One for each term.
    gram: Array

    @classmethod
    def allocate(cls, rows: int, terms: int) -> LeastSquares:
        state = np.zeros(1, FIT)
        state["epoch"] = 1
        return cls(
            summaries=np.zeros(max(rows, terms), ROW),
            pairs=np.zeros(PAIR_SLOTS, PAIR),
            state=state,
            terms=np.zeros(terms, np.uint32),
            weights=np.zeros(terms),
            gram=np.zeros((terms, terms)),
        )

    @kernel
    def forget_rows(self) -> None:
        self.state[0].epoch += 1

    @kernel
    def fit(self, rows: Array, count: int, target: Array) -> float:
        """Set the intercept and the weights of the first `count` terms.

        Return the sum of the squared weights that rows of unit variance would have, or NaN if a row
        is not finite.
        """
        state, weights = self.state[0], self.weights
        if state.target_epoch != state.epoch:
            state.target_epoch, state.target_mean = state.epoch, vector_sum(target) / len(target)
        for term in range(count):
            summary = self.summarise(rows, self.terms[term], target)
            if not summary.scale >= 0:
                return np.nan
            weights[term], self.gram[term, term] = summary.with_target, 1.0
            for other in range(term):
                pair = self.terms[term], self.terms[other]
                self.gram[term, other] = self.correlation(rows, min(pair), max(pair), len(target))
        solve_normal_equations(self.gram, weights, count)
        squares, intercept = 0.0, state.target_mean
        for term in range(count):
            summary = self.summaries[self.terms[term]]
            squares += weights[term] ** 2
            weights[term] *= summary.scale
            intercept -= weights[term] * summary.mean
        state.intercept = intercept
        return squares / len(target)

    @kernel
    def summarise(self, rows: Array, row: int, target: Array) -> Any:
        summary, state = self.summaries[row], self.state[0]
        if summary.epoch != state.epoch:
            values = rows[row, : len(target)]
            mean = vector_sum(values) / len(values)
            length = sqrt(centred_dot(values, mean, values, mean))
            is_constant = length <= MIN_DEVIATION_SHARE * abs(mean) * sqrt(len(values))
            scale = np.nan if not length < np.inf else 0.0 if is_constant else 1 / length
            summary.epoch, summary.mean, summary.scale = state.epoch, mean, scale
            summary.with_target = scale * centred_dot(values, mean, target, state.target_mean)
        return summary

    @kernel
    def correlation(self, rows: Array, first: int, second: int, length: int) -> float:
        key = extend_hash(self.state[0].epoch, signed(first) << 32 | signed(second))
        pair = self.pairs[unsigned(key & (PAIR_SLOTS - 1))]
        if pair.key != key:
            one, other = self.summaries[first], self.summaries[second]
            product = centred_dot(rows[first, :length], one.mean, rows[second], other.mean)
            # The brackets give the same bits whichever of the two rows comes first.
            pair.key, pair.correlation = key, product * (one.scale * other.scale)
        return pair.correlation
