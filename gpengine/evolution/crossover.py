from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.pieces import Selection
from gpengine.evolution.points import STEP, Point, choose_point, graft
from gpengine.evolution.population import Population, copy_individual
from gpengine.evolution.random import Random
from gpengine.limits import TREE_NODES
from gpengine.records import Records


@record
class SubtreeCrossover(NamedTuple):
    """Koza's breeding: two parents swap subtrees within one branch, or one parent is copied."""

    probability: float
    max_depth: int
    mother_path: Records
    father_path: Records

    @classmethod
    def allocate(cls, probability: float, max_depth: int) -> "SubtreeCrossover":
        return cls(probability, max_depth, np.empty(max_depth, STEP), np.empty(max_depth, STEP))

    @kernel
    def breed(
        self, arena: Arena, population: Population, place: int, selection: Selection, random: Random
    ) -> int:
        parents, offspring = population.roots, population.offspring
        mother = selection.select(population, random)
        copy_individual(parents, mother, offspring, place)
        if not random.chance(self.probability):
            return 1

        father = selection.select(population, random)
        branch = random.below(parents.shape[1])
        hers = choose_point(arena, parents[mother, branch], self.mother_path, random)
        his = choose_point(arena, parents[father, branch], self.father_path, random)
        offspring[place, branch] = self.make_child(arena, hers, self.mother_path, his.subtree)
        if place + 1 == len(offspring):
            return 1

        copy_individual(parents, father, offspring, place + 1)
        offspring[place + 1, branch] = self.make_child(arena, his, self.father_path, hers.subtree)
        return 2

    @kernel
    def make_child(self, arena: Arena, point: Point, path: Records, donated: int) -> int:
        """A child that would be too big is a copy of the parent that gives it its root."""
        depth = point.steps + arena.nodes[donated].height
        growth = arena.tree_size(donated) - arena.tree_size(point.subtree)
        if depth > self.max_depth or arena.tree_size(point.root) + growth > TREE_NODES:
            return point.root
        return graft(arena, point, path, donated)
