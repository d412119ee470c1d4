"""A Boolean problem's cases, 64 to a word. Each input or output has a row of words."""

from functools import lru_cache

import numpy as np

from gpengine.problems.boolean.definition import BooleanProblem
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.buffer_sizes import WORD_BITS, words_for
from gpengine.records import Records


@lru_cache(maxsize=16)
def pack_variables(count: int, words: int) -> Records:
    """Variables that between them go through every combination, in counting order."""
    return _pack_each_bit(np.arange(words * WORD_BITS), count)


@lru_cache(maxsize=16)
def pack_targets(problem: ProblemInstance) -> Records:
    """For each output, a row of what it should be and a row of where that matters."""
    definition = problem.definition
    assert isinstance(definition, BooleanProblem)
    cases = np.arange(words_for(problem.cases) * WORD_BITS) % definition.cases
    tables = definition.target(cases).astype(np.int64), definition.cares(cases)
    return np.stack([_pack_each_bit(each, len(definition.outputs)) for each in tables], axis=1)


def _pack_each_bit(numbers: Records, bits: int) -> Records:
    rows = np.empty((bits, len(numbers) // WORD_BITS), np.int64)
    for bit in range(bits):
        rows[bit] = np.packbits((numbers >> bit) & 1, bitorder="little").view("<i8")
    return rows
