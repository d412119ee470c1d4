from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.crossover import SubtreeCrossover
from gpengine.evolution.grammar import Grammar
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.mutation import Mutations
from gpengine.evolution.pieces import Selection
from gpengine.evolution.points import Grafter
from gpengine.evolution.population import Population, Span, copy_individual
from gpengine.evolution.random import Random
from gpengine.experiment import Experiment
from gpengine.methods import BREEDING_CHANCES


@record
class Breeding(NamedTuple):
    """Each event is crossover, a mutation or reproduction, and changes one branch at most."""

    crossover: SubtreeCrossover
    mutations: Mutations
    # An event is of the first kind that its draw is below.
    crossover_below: float
    subtree_below: float
    point_below: float
    shrink_below: float

    @classmethod
    def allocate(cls, experiment: Experiment, grammar: Grammar) -> "Breeding":
        first, second = Grafter.allocate(experiment), Grafter.allocate(experiment)
        chances = [float(getattr(experiment, key)) for key in BREEDING_CHANCES]
        bounds = np.cumsum(chances).tolist()
        return cls(SubtreeCrossover(first, second), Mutations(grammar, first), *bounds)

    @kernel
    def breed(
        self,
        arena: Arena,
        population: Population,
        places: Span,
        selection: Selection,
        random: Random,
    ) -> int:
        parents, offspring, place = population.roots, population.offspring, places.start
        mother = selection.select(population, random)
        copy_individual(parents, mother, offspring, place)
        draw = random.draw_share()
        if draw < self.crossover_below:
            father = selection.select(population, random)
            branch = random.below(population.phase[0].branches)
            offspring[place, branch], second = self.crossover.cross(
                arena, parents[mother, branch], parents[father, branch], random
            )
            if place + 1 < places.stop:
                copy_individual(parents, father, offspring, place + 1)
                offspring[place + 1, branch] = second
                return 2
        elif draw < self.shrink_below:
            branch = random.below(population.phase[0].branches)
            offspring[place, branch] = self.mutate(
                arena,
                draw,
                parents[mother, branch],
                population.phase[0].first_branch + branch,
                random,
            )
        return 1

    @kernel
    def mutate(self, arena: Arena, draw: float, root: int, branch: int, random: Random) -> int:
        if draw < self.subtree_below:
            return self.mutations.mutate_subtree(arena, root, branch, random)
        if draw < self.point_below:
            return self.mutations.mutate_point(arena, root, branch, random)
        return self.mutations.shrink(arena, root, branch, random)
