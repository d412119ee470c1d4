"""Packs a Boolean problem's cases into bits, 64 to a word, in a row for each input or output."""

from functools import lru_cache

import numpy as np

from gpengine.problems.boolean.definition import BooleanProblem
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.buffer_sizes import WORD_BITS, words_for
from gpengine.records import Array


@lru_cache(maxsize=16)
def pack_variables(count: int, words: int) -> Array:
    """A row of bits for each variable. Together they count through every combination."""
    return _pack_each_bit(np.arange(words * WORD_BITS), count)


@lru_cache(maxsize=16)
def pack_targets(problem: ProblemInstance) -> Array:
    """For each output, a row of its target bits and a row that marks the cases that count."""
    definition = problem.definition
    assert isinstance(definition, BooleanProblem)
    cases = np.arange(words_for(problem.cases) * WORD_BITS) % definition.cases
    tables = definition.target(cases).astype(np.int64), definition.cares(cases)
    return np.stack([_pack_each_bit(table, len(definition.outputs)) for table in tables], axis=1)


def _pack_each_bit(numbers: Array, bits: int) -> Array:
    rows = np.empty((bits, len(numbers) // WORD_BITS), np.int64)
    for bit in range(bits):
        rows[bit] = np.packbits((numbers >> bit) & 1, bitorder="little").view("<i8")
    return rows
