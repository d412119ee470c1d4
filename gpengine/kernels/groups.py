"""Groups individuals that have equal hashes, in linear time."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.hashing import EMPTY, allocate_table, find_slot
from gpengine.kernels.span import Span
from gpengine.records import Array

NOBODY = -1


@record
class Groups(NamedTuple):
    """Groups of individuals. Each is a linked list from its leader, via `follower`, to NOBODY."""

    leaders: Array
    follower: Array
    table: Array
    group_in_slot: Array

    @classmethod
    def allocate(cls, individuals: int) -> Groups:
        table = allocate_table(individuals)
        leaders, follower = np.empty((2, individuals), np.int32)
        return cls(leaders, follower, table, np.empty(len(table), np.int32))

    @kernel
    def form(self, hashes: Array, cohort: Span) -> int:
        """Group the individuals by their hashes, and return the number of groups."""
        table = self.table[: 2 if cohort.stop - cohort.start == 1 else len(self.table)]
        table.fill(EMPTY)
        groups = 0
        for individual in range(cohort.start, cohort.stop):
            slot = find_slot(table, hashes[individual])
            if table[slot] == EMPTY:
                table[slot], self.group_in_slot[slot] = hashes[individual], groups
                self.leaders[groups] = NOBODY
                groups += 1
            group = self.group_in_slot[slot]
            self.follower[individual] = self.leaders[group]
            self.leaders[group] = individual
        return groups
