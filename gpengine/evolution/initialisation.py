"""The random individuals of generation 0."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.hashing import EMPTY, allocate_table, extend_hash, find_slot
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.population import Population
from gpengine.evolution.prefix import build_trees
from gpengine.evolution.random import Random
from gpengine.primitives import Language
from gpengine.records import CODE, Records

LEAST_DEPTH = 2
GREATEST_DEPTH = 6
REDRAWS = 100

BRANCH = np.dtype([("terminals", "i8"), ("primitives", "i8")])


@record
class HalfAndHalf(NamedTuple):
    """Each tree is grown or full, by a fair coin, to a random depth. Duplicates are redrawn."""

    greatest_depth: int
    branches: Records
    choices: Records  # For each branch, the codes of its terminals and then of its functions.
    codes: Records  # The individual being drawn, with room for the largest possible.
    stack: Records
    seen: Records

    @classmethod
    def allocate(cls, language: Language, population: int, max_depth: int) -> "HalfAndHalf":
        depth = min(GREATEST_DEPTH, max_depth)
        primitives, branches = language.primitives, language.branches
        counts = np.zeros(len(branches), BRANCH)
        choices = np.zeros((len(branches), len(primitives)), CODE)
        for index, branch in enumerate(branches):
            allowed = branch.terminals + branch.functions
            counts[index] = len(branch.terminals), len(allowed)
            choices[index, : len(allowed)] = [primitives.index(each) for each in allowed]
        arity = max(each.arity for each in primitives)
        largest = len(branches) * sum(arity**level for level in range(depth))
        return cls(
            greatest_depth=depth,
            branches=counts,
            choices=choices,
            codes=np.empty(largest, CODE),
            stack=np.empty(len(branches) + arity * depth, np.uint32),
            seen=allocate_table(population),
        )

    @kernel
    def forget_individuals(self) -> None:
        self.seen.fill(EMPTY)

    @kernel
    def create(self, arena: Arena, population: Population, place: int, random: Random) -> None:
        length = 0
        for _ in range(1 + REDRAWS):
            length = 0
            for branch in range(len(self.branches)):
                length = self.draw_tree(arena, branch, length, random)
            if self.remember_if_new(length):
                break
        build_trees(arena, self.codes, length, self.stack)
        for branch in range(len(self.branches)):
            population.offspring[place, branch] = self.stack[len(self.branches) - 1 - branch]

    @kernel
    def draw_tree(self, arena: Arena, branch: int, start: int, random: Random) -> int:
        """Write a random tree's codes from `start` on, and return where they end."""
        terminals, primitives = self.branches[branch].terminals, self.branches[branch].primitives
        first_above_leaves = 0 if random.chance(0.5) else terminals  # Grow, or full.
        levels_left = self.stack  # For each subtree still to be drawn.
        levels_left[0] = LEAST_DEPTH + random.below(self.greatest_depth - LEAST_DEPTH + 1)
        top, end = 1, start
        while top:
            top -= 1
            levels = levels_left[top]
            first, stop = (0, terminals) if levels == 1 else (first_above_leaves, primitives)
            code = self.choices[branch, first + random.below(stop - first)]
            self.codes[end] = code
            end += 1
            for _ in range(arena.primitives[code].arity):
                levels_left[top] = levels - 1
                top += 1
        return end

    @kernel
    def remember_if_new(self, length: int) -> bool:
        hashed = 0
        for index in range(length):
            hashed = extend_hash(hashed, self.codes[index])
        slot = find_slot(self.seen, hashed)
        is_new = self.seen[slot] == EMPTY
        self.seen[slot] = hashed
        return is_new
