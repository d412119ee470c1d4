"""DEAP's breeding at gptui's settings, in the fastest fair form that we know.

Nothing is deep-copied, and an unchanged individual keeps its fitness.
"""

import random

from deap import gp, tools


class Individual:
    __slots__ = ("error", "trees")

    def __init__(self, trees):
        self.trees = trees
        self.error = None

    @property
    def merit(self):
        return -self.error


class DeapGp:
    def __init__(self, experiment, problem):
        self.experiment, self.error = experiment, problem.error
        self.sets = [primitive_set(branch) for branch in experiment.language.branches]

    def run(self):
        """Do one run, and return the individuals that it processed."""
        population = self.random_population()
        for generation in range(self.experiment.generations + 1):
            if generation:
                population = self.breed(population)
            for individual in population:
                if individual.error is None:
                    individual.error = self.error(individual.trees)
            if any(individual.error == 0 for individual in population):
                break
        return (generation + 1) * len(population)

    def random_population(self):
        population, seen = [], set()
        while len(population) < self.experiment.population:
            trees = [random_tree(each) for each in self.sets]
            key = tuple(node.name for tree in trees for node in tree)
            if key not in seen:
                seen.add(key)
                population.append(Individual(trees))
        return population

    def breed(self, population):
        size, settings = len(population), self.experiment
        parents = iter(tools.selTournament(population, size + 1, settings.tournament, "merit"))
        offspring = []
        while len(offspring) < size:
            if random.random() < settings.crossover:
                offspring += self.cross(next(parents), next(parents))
            else:
                offspring.append(next(parents))
        return offspring[:size]

    def cross(self, *parents):
        branch = random.randrange(len(self.sets))
        copies = (gp.PrimitiveTree(parent.trees[branch]) for parent in parents)
        return [
            Individual([*parent.trees[:branch], tree, *parent.trees[branch + 1 :]])
            if tree.height < self.experiment.max_depth  # DEAP counts edges.
            else parent
            for parent, tree in zip(parents, gp.cxOnePointLeafBiased(*copies, 0.1), strict=True)
        ]


def primitive_set(branch):
    primitives = gp.PrimitiveSet(branch.name, 0)
    for name, arity in branch.functions:
        primitives.addPrimitive(None, arity, name=name)
    for name, _ in branch.terminals:
        primitives.addTerminal(name, name=name)
    return primitives


def random_tree(primitives):
    terminal_chance = primitives.terminalRatio if random.random() < 0.5 else 0

    def is_leaf(height, depth):
        return depth == height or random.random() < terminal_chance

    return gp.PrimitiveTree(gp.generate(primitives, 1, 5, is_leaf))
