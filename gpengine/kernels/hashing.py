"""64-bit hashes of sequences, and an open-addressing hash table for them.

Equal hashes are taken for equal sequences, which is wrong once in 2^64 comparisons.
"""

import numpy as np

from gpengine.compiler.kernel import kernel
from gpengine.records import Array

EMPTY = 0


@kernel
def extend_hash(hashed: int, value: int) -> int:
    """The hash of a sequence with one more value, by the mixer of SplitMix64."""
    word = np.uint64(hashed) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(value) + np.uint64(1)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(word ^ (word >> np.uint64(31)))  # type: ignore[return-value]


def allocate_table(entries: int) -> Array:
    """An empty hash table whose size is a power of two, and over twice the entries."""
    return np.zeros(2 ** (2 * entries).bit_length(), np.int64)


@kernel
def find_slot(table: Array, hashed: int) -> int:
    """The slot that holds the hash, or the empty one where it belongs."""
    last = len(table) - 1
    slot = hashed & last
    while table[slot] != EMPTY and table[slot] != hashed:
        slot = (slot + 1) & last
    return slot
