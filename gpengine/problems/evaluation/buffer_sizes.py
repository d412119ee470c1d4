"""The initial sizes of a batch's buffers. They affect its speed, never its results."""

from dataclasses import dataclass
from math import ceil

WORD_BITS = 64


@dataclass(frozen=True)
class BufferSizes:
    """The starting sizes and memory budgets of the node, history, program and data buffers."""

    nodes_per_individual: int = 128
    value_bytes: int = 64 * 2**20
    least_value_words: int = 8  # Less than a cache line for each node saves little and is slow.
    block_words: int = 128  # Where values cannot be kept, a block should fit the processor's cache.
    history_rows: int = 2**14
    program_codes: int = 2**16
    sample_bytes: int = 8 * 2**20

    def row_words(self, needed: int, nodes: int) -> int:
        """How many 64-bit words each node keeps its value in: all it needs, if they fit."""
        affordable = max(self.value_bytes // (8 * nodes), self.least_value_words)
        return needed if needed <= affordable else min(affordable, self.block_words)


DEFAULT_SIZES = BufferSizes()


def words_for(bits: int) -> int:
    """The number of 64-bit words that hold this many bits."""
    return ceil(bits / WORD_BITS)
