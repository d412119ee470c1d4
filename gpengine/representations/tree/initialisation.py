"""Ramped half-and-half initialisation, which makes the random trees of a new population."""

from typing import NamedTuple

from gpengine.compiler.instructions import bits_of
from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.hashing import EMPTY, allocate_table, extend_hash, find_slot
from gpengine.kernels.random import Random
from gpengine.population import Population
from gpengine.records import Array
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.grammar import MAX_DEPTH, Grammar

MIN_DEPTH = 2
REDRAWS = 100


@record
class HalfAndHalf(NamedTuple):
    """Creates individuals by ramped half-and-half.

    Each tree is grown or full, by a fair coin, to a random depth. Duplicates are redrawn.
    """

    grammar: Grammar
    greatest_depth: int
    max_size: int
    seen: Array

    @classmethod
    def allocate(cls, grammar: Grammar, max_depth: int, max_size: int, size: int) -> HalfAndHalf:
        depth = min(MAX_DEPTH, max_depth)
        return cls(grammar, depth, max_size, allocate_table(size))

    @kernel
    def forget_individuals(self) -> None:
        """Clear the table that detects duplicates."""
        self.seen.fill(EMPTY)

    @kernel
    def create(self, arena: Arena, population: Population, place: int, random: Random) -> None:
        """Put a random individual at index `place` of the population."""
        first, branches = population.phase[0].first_branch, population.phase[0].branches
        length = 0
        for _ in range(1 + REDRAWS):
            length = 0
            for branch in range(first, first + branches):
                length = self.draft_branch(arena, branch, length, random)
            if self.remember_if_new(arena, length):
                break
        self.grammar.build_draft(arena, length)
        for branch in range(branches):
            population.genomes[place, branch] = self.grammar.stack[branches - 1 - branch]

    @kernel
    def draft_branch(self, arena: Arena, branch: int, start: int, random: Random) -> int:
        """Draft one tree from `start` on, and return where it ends.

        A tree that is too big is redrawn. That ends, because grow can give a lone terminal.
        """
        while True:
            full = not random.chance(0.5)
            depth = MIN_DEPTH + random.below(self.greatest_depth - MIN_DEPTH + 1)
            end = self.grammar.draft_tree(arena, branch, start, depth, full, random)
            if end - start <= self.max_size:
                return end

    @kernel
    def remember_if_new(self, arena: Arena, length: int) -> bool:
        """Record the hash of the drafted individual, and return whether it is new."""
        hashed = 0
        for index in range(length):
            hashed = extend_hash(hashed, self.grammar.draft[index])
            if self.grammar.draft[index] == arena.graph.constant_code:
                hashed = extend_hash(hashed, bits_of(self.grammar.draft_constants[index]))
        slot = find_slot(self.seen, hashed)
        is_new = self.seen[slot] == EMPTY
        self.seen[slot] = hashed
        return is_new
