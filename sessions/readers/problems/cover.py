"""Builds a truth table from cubes: rows in which an input may be - for either value."""

from collections.abc import Sequence

import numpy as np

from gpengine.problems.dataset import Dataset, check_table_size
from sessions.readers.text import LineError

_INDEXES = {"0": 0, "1": 1, "-": slice(None)}


class Cover:
    """A truth table that is filled in one cube at a time.

    The first input is a case's highest bit, so that rows in the usual order count upwards.
    """

    def __init__(self, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        check_table_size(len(inputs), len(outputs))
        self._inputs, self._outputs = inputs, outputs
        # For each case, a bit for each output that is said to be 1, 0 or free.
        self._on, self._off, self._free = np.zeros((3, *[2] * len(inputs)), np.int64)

    def add(self, line: int, inputs: str, outputs: str, meanings: str = "01-") -> None:
        """Add a cube. An output's character is ignored unless it is among `meanings`."""
        cases = tuple(map(_INDEXES.__getitem__, inputs))
        on, off, free = (_bits(outputs, sign) if sign in meanings else 0 for sign in "10-")
        if "0" in meanings:
            clash = (self._on[cases] & off) | (self._off[cases] & on)
            if clash.any():
                output = self._outputs[int(clash.max()).bit_length() - 1]
                raise LineError(line, f'contradicts an earlier line: "{output}" is both 0 and 1')
        for table, bits in ((self._on, on), (self._off, off), (self._free, free)):
            if bits:
                table[cases] |= bits

    def dataset(self, unmatched: str = "-") -> Dataset:
        """Return the finished truth table.

        `unmatched` is the output where no cube says anything: 0, 1 or - for either.
        """
        cares = ~self._free & (self._on | self._off if unmatched == "-" else -1)
        targets = ~self._off % 2 ** len(self._outputs) if unmatched == "1" else self._on
        return Dataset.truth_table(
            self._inputs[::-1], self._outputs, targets.ravel(), cares.ravel()
        )


def _bits(outputs: str, sign: str) -> int:
    return sum(1 << bit for bit, character in enumerate(outputs) if character == sign)
