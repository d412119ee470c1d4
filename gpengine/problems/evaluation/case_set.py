"""The subset of fitness cases that the population is being scored on."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.problems.evaluation.buffer_sizes import WORD_BITS, words_for
from gpengine.records import Array


@record
class CaseSet(NamedTuple):
    """The chosen fitness cases, as a bit mask."""

    chosen: Array
    whole: Array  # The bits of all cases of the phase's problem.
    size: Array

    @classmethod
    def allocate(cls, cases: int) -> CaseSet:
        chosen, whole = np.zeros((2, words_for(cases)), np.int64)
        return cls(chosen, whole, np.zeros(1, np.int64))

    @kernel
    def has_case(self, case: int) -> bool:
        return (self.chosen[case // WORD_BITS] >> (case % WORD_BITS)) & 1 == 1

    @kernel
    def set_whole(self, cases: int) -> None:
        """Set the number of cases that the phase's problem has."""
        _set_range(self.whole, 0, cases)

    @kernel
    def take_range(self, first: int, count: int) -> None:
        """Choose `count` consecutive cases."""
        _set_range(self.chosen, first, first + count)
        self.size[0] = count

    @kernel
    def take_at_random(self, count: int, cases: int, random: Random) -> None:
        """Choose `count` of the cases uniformly, by Floyd's method: one draw for each chosen."""
        self.chosen.fill(0)
        for last in range(cases - count, cases):
            case = random.below(last + 1)
            case = last if self.has_case(case) else case
            self.chosen[case // WORD_BITS] |= 1 << (case % WORD_BITS)
        self.size[0] = count


@kernel
def _set_range(words: Array, start: int, stop: int) -> None:
    for word in range(len(words)):
        words[word] = _bits_from(start - word * WORD_BITS) & ~_bits_from(stop - word * WORD_BITS)


@kernel
def _bits_from(bit: int) -> int:
    return -1 << max(bit, 0) if bit < WORD_BITS else 0
