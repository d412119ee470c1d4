from typing import Any, NamedTuple

import numpy as np

from gpengine.evolution.crossover import SubtreeCrossover
from gpengine.evolution.grammar import Grammar
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.machine import signed
from gpengine.evolution.mutation import SHRINK_MUTATION, SUBTREE_MUTATION, PointMutation, Regrowth
from gpengine.evolution.points import Grafter
from gpengine.evolution.population import Span, copy_individual
from gpengine.evolution.trees import Trees
from gpengine.experiment import Experiment
lazy from gpengine.evolution.state import RunState


@record
class Breeding(NamedTuple):
    """Each event is crossover, a mutation or reproduction, and changes one branch at most."""

    grammar: Grammar
    crossover: SubtreeCrossover
    subtree: Regrowth
    point: PointMutation
    shrink: Regrowth
    own: Any  # A plug-in's operator.
    # An event is of the first kind that its draw is below.
    crossover_below: float
    subtree_below: float
    point_below: float
    shrink_below: float
    own_below: float

    @classmethod
    def allocate(cls, experiment: Experiment, grammar: Grammar, own: Any) -> Breeding:
        crossover = SubtreeCrossover(Grafter.allocate(experiment), Grafter.allocate(experiment))
        bounds = np.cumsum(list(experiment.breeding_chances.values())).tolist()
        return cls(
            grammar, crossover, SUBTREE_MUTATION, PointMutation(), SHRINK_MUTATION, own, *bounds
        )

    @kernel
    def breed(self, state: RunState, places: Span) -> int:
        """Fill the first of these places with one breeding event, and return how many."""
        arena, population, random = state.arena, state.population, state.random
        parents, offspring, place = population.roots, population.offspring, places.start
        mother = state.selection.select(population, random)
        copy_individual(parents, mother, offspring, place)
        draw = random.draw_share()
        if draw < self.crossover_below:
            father = state.selection.select(population, random)
            branch = random.below(population.phase[0].branches)
            offspring[place, branch], second = self.crossover.cross(
                arena, parents[mother, branch], parents[father, branch], random
            )
            if place + 1 < places.stop:
                copy_individual(parents, father, offspring, place + 1)
                offspring[place + 1, branch] = second
                return 2
        elif draw < self.own_below:
            branch, used = random.below(population.phase[0].branches), signed(arena.used[0])
            trees = Trees(state, self.grammar, self.crossover.hers, signed(mother), branch, used)
            offspring[place, branch] = self.mutate(trees, signed(parents[mother, branch]), draw)
        return 1

    @kernel
    def mutate(self, trees: Trees, tree: int, draw: float) -> int:
        random = trees.state.random
        if draw >= self.shrink_below:
            return self.own.vary(trees, tree, random)
        if self.subtree_below <= draw < self.point_below:
            return self.point.vary(trees, tree, random)
        regrowth = self.subtree if draw < self.subtree_below else self.shrink
        return regrowth.vary(trees, tree, random)
