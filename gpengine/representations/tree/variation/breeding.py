"""Performs one breeding event: chooses the operator and the parents, and makes the children."""

from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.instructions import signed
from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.kernels.span import Span
from gpengine.population import copy_genome
from gpengine.records import Array
from gpengine.representations.base import Parents
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.grammar import Grammar
from gpengine.representations.tree.variation.crossover import SubtreeCrossover
from gpengine.representations.tree.variation.mutation import (
    SHRINK_MUTATION,
    SUBTREE_MUTATION,
    PointMutation,
    Regrowth,
)
from gpengine.representations.tree.variation.points import Grafter
from gpengine.representations.tree.variation.settings import TreeVariation
from gpengine.representations.tree.variation.trees import Operator, Trees


@record
class NoOperator(NamedTuple):
    """Stands in for the variation plug-in when there is none."""

    unused: int = 0  # Numba cannot call the methods of an empty tuple.

    @kernel
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        return tree


@record
class Breeding(NamedTuple):
    """The variation operators, and the probability of each.

    Each event is crossover, a mutation or reproduction, and changes one branch at most.
    """

    grammar: Grammar
    crossover: SubtreeCrossover
    subtree: Regrowth
    point: PointMutation
    shrink: Regrowth
    plugin: Operator
    # Cumulative probabilities. An event is of the first kind that its random draw is below.
    crossover_below: float
    subtree_below: float
    point_below: float
    shrink_below: float
    plugin_below: float

    @classmethod
    def allocate(
        cls, settings: TreeVariation, grammar: Grammar, plugin: Any, max_depth: int, max_size: int
    ) -> Breeding:
        crossover = SubtreeCrossover(*(Grafter.allocate(max_depth, max_size) for _ in range(2)))
        mutations = SUBTREE_MUTATION, PointMutation(), SHRINK_MUTATION
        bounds = np.cumsum(list(settings.chances.values())).tolist()
        return cls(grammar, crossover, *mutations, plugin or NoOperator(), *bounds)

    @kernel
    def breed(self, arena: Arena, parents: Parents, offspring: Array, places: Span) -> int:
        """Do one breeding event, put its children at the start of `places`, and return how many."""
        population, random, place = parents.population, parents.random, places.start
        roots, branches = population.genomes, population.phase[0].branches
        mother = parents.selection.select(population, random)
        copy_genome(roots, mother, offspring, place)
        draw = random.draw_share()
        if draw < self.crossover_below:
            father = parents.selection.select(population, random)
            branch = random.below(branches)
            offspring[place, branch], second = self.crossover.cross(
                arena, roots[mother, branch], roots[father, branch], random
            )
            if place + 1 < places.stop:
                copy_genome(roots, father, offspring, place + 1)
                offspring[place + 1, branch] = second
                return 2
        elif draw < self.plugin_below:
            branch, used, grafter = (
                random.below(branches),
                signed(arena.graph.used[0]),
                self.crossover.mother_grafter,
            )
            trees = Trees(
                arena, parents, self.plugin, self.grammar, grafter, signed(mother), branch, used
            )
            offspring[place, branch] = self.mutate(trees, signed(roots[mother, branch]), draw)
        return 1

    @kernel
    def mutate(self, trees: Trees, tree: int, draw: float) -> int:
        """Apply the mutation, or the plug-in's operator, that `draw` selects."""
        random = trees.parents.random
        if draw >= self.shrink_below:
            return self.plugin.vary(trees, tree, random)
        if self.subtree_below <= draw < self.point_below:
            return self.point.vary(trees, tree, random)
        regrowth = self.subtree if draw < self.subtree_below else self.shrink
        return regrowth.vary(trees, tree, random)
