"""A Boolean problem's cases, 64 to a word, and counting the errors on them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.machine import count_ones
from gpengine.experiment import Problem
from gpengine.records import Records

WORD_BITS = 64


@record
class PackedCases(NamedTuple):
    total: int
    inputs: Records  # A row of words for each input.
    target: Records

    @kernel
    def count_errors(self, output: Records, start: int, cases: int) -> int:
        """The wrong bits among the first `cases` cases, in an output from word `start` on."""
        cases_here = min(max(cases - start * WORD_BITS, 0), len(output) * WORD_BITS)
        whole_words, spare_bits = cases_here // WORD_BITS, cases_here % WORD_BITS
        target = self.target[start:]
        errors = 0
        for word in range(whole_words):
            errors += count_ones(output[word] ^ target[word])
        if spare_bits:
            wrong = output[whole_words] ^ target[whole_words]
            errors += count_ones(wrong << (WORD_BITS - spare_bits))
        return errors


@lru_cache(maxsize=16)
def pack_cases(problem: Problem) -> PackedCases:
    definition = problem.definition
    cases = np.arange(-(-problem.cases // WORD_BITS) * WORD_BITS) % definition.cases
    inputs = _pack_each_bit(cases, len(definition.inputs))
    return PackedCases(problem.cases, inputs, _pack(definition.target(cases)))


def pack_arguments(count: int) -> Records:
    """A word for each argument of an ADF, which between them go through every combination."""
    return _pack_each_bit(np.arange(WORD_BITS), count).ravel()


def _pack_each_bit(numbers: Records, bits: int) -> Records:
    return np.array([_pack((numbers >> bit) & 1) for bit in range(bits)], np.int64)


def _pack(truths: Records) -> Records:
    return np.packbits(truths, bitorder="little").view("<i8")
