"""The individuals of a run. Each is a row of roots: its ADFs, then its main tree."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel, record
from gpengine.records import Records


@record
class Population(NamedTuple):
    roots: Records
    offspring: Records  # The next generation, while it is being made.
    best: Records  # One row: the best individual of the run so far.
    fitness: Records  # Error on the stage's cases, which is all that selection sees.
    passed: Records  # Whether every case of the stage is right.
    goal_fitness: Records
    goal_hits: Records

    @classmethod
    def allocate(cls, size: int, branches: int) -> "Population":
        return cls(
            roots=np.zeros((size, branches), np.uint32),
            offspring=np.zeros((size, branches), np.uint32),
            best=np.zeros((1, branches), np.uint32),
            fitness=np.zeros(size),
            passed=np.zeros(size, np.bool_),
            goal_fitness=np.zeros(size),
            goal_hits=np.zeros(size, np.int64),
        )

    @kernel
    def clear_trees(self) -> None:
        """Point every root at a terminal, so that compaction finds nothing of an earlier run."""
        for trees in (self.roots, self.offspring, self.best):
            trees.fill(0)

    @kernel
    def replace_with_offspring(self) -> None:
        for place in range(self.roots.size):
            self.roots.flat[place] = self.offspring.flat[place]

    @kernel
    def any_passed(self) -> bool:
        found = False
        for individual in range(len(self.passed)):
            found |= self.passed[individual]
        return found


@kernel
def copy_individual(source: Records, individual: int, target: Records, place: int) -> None:
    for branch in range(source.shape[1]):
        target[place, branch] = source[individual, branch]


@kernel
def individual_size(arena: Arena, trees: Records, individual: int) -> int:
    size = 0
    for branch in range(trees.shape[1]):
        size += arena.tree_size(trees[individual, branch])
    return size
