"""GP as docs/algorithm.md describes it, in plain Python, with none of the engine's shortcuts.

It draws the same random numbers in the same order, from numpy's SFC64, so its runs must be
identical to the engine's.
"""

from statistics import fmean, pvariance

import numpy as np

from tests.gpengine.interpreter import cases_of, depth, size, wrong_cases


class TextbookRun:
    def __init__(self, experiment, seed, number):
        self.settings = experiment
        self.branches = experiment.language.branches
        self.generator = np.random.SFC64()
        state = {"state": np.array([seed, number, seed, 1], np.uint64)}
        self.generator.state = self.generator.state | {"state": state}
        self.generator.random_raw(20)
        self.history, self.adjusted, self.best_fitness = [], 0, np.inf
        self.evolve()

    def below(self, bound):
        return (self.generator.random_raw() >> 21) * bound >> 43

    def chance(self, probability):
        return (self.generator.random_raw() >> 11) / 2**53 < probability

    def evolve(self):
        cases, stages = cases_of(self.settings.problem), list(self.settings.stages)
        allowance = stages[0].generations if stages else None
        population = self.random_population()
        for generation in range(self.settings.generations + 1):
            wrong = [wrong_cases(program, cases) for program in population]
            while True:
                scored = stages[0].cases if stages else len(cases)
                fitness = [sum(each[:scored]) for each in wrong]
                self.adjusted += len(population) * scored / len(cases)
                if not stages or (min(fitness) > 0 and allowance > 0):
                    break
                stages.pop(0)
                allowance += stages[0].generations if stages else 0
            self.note(population, list(map(sum, wrong)), len(cases), stages_left=len(stages))
            self.generation, self.solved = generation, not stages and min(fitness) == 0
            if self.solved:
                return
            population = self.breed(population, fitness)
            if stages:
                allowance -= 1

    def note(self, population, errors, cases, stages_left):
        if min(errors) < self.best_fitness:
            self.best_fitness, self.best = min(errors), population[errors.index(min(errors))]
        self.history.append(
            {
                "best_fitness": min(errors),
                "mean_fitness": fmean(errors),
                "fitness_variance": pvariance(errors),
                "best_hits": cases - min(errors),
                "mean_hits": cases - fmean(errors),
                "mean_size": fmean(sum(map(size, each.values())) for each in population),
                "stage": len(self.settings.stages) - stages_left,
            }
        )

    def random_population(self):
        population = []
        while len(population) < self.settings.population:
            for _ in range(101):
                program = {branch.name: self.random_tree(branch) for branch in self.branches}
                if program not in population:
                    break
            population.append(program)
        return population

    def random_tree(self, branch):
        def subtree(levels):
            allowed = branch.terminals if levels == 1 else above_leaves
            name, arity = allowed[self.below(len(allowed))]
            return (name, *(subtree(levels - 1) for _ in range(arity)))

        above_leaves = branch.terminals + branch.functions if self.chance(0.5) else branch.functions
        return subtree(2 + self.below(min(6, self.settings.max_depth) - 1))

    def breed(self, population, fitness):
        def select():
            drawn = [self.below(len(population)) for _ in range(self.settings.tournament)]
            return population[min(drawn, key=fitness.__getitem__)]

        offspring = []
        while len(offspring) < len(population):
            mother = select()
            crosses = self.chance(self.settings.crossover)
            offspring += self.cross(mother, select()) if crosses else [mother]
        return offspring[: len(population)]

    def cross(self, mother, father):
        branch = self.branches[self.below(len(self.branches))].name
        (her_path, hers), (his_path, his) = self.point(mother[branch]), self.point(father[branch])
        children = []
        for parent, path, donated in ((mother, her_path, his), (father, his_path, hers)):
            tree = replaced(parent[branch], path, donated)
            too_deep = depth(tree) > self.settings.max_depth
            children.append(parent if too_deep else parent | {branch: tree})
        return children

    def point(self, tree):
        internal = len(tree) > 1 and self.chance(0.9)
        kind = [point for point in points(tree) if (len(point[1]) > 1) == internal]
        return kind[self.below(len(kind))]


def points(tree, path=()):
    yield path, tree
    for position in range(1, len(tree)):
        yield from points(tree[position], (*path, position))


def replaced(tree, path, subtree):
    if not path:
        return subtree
    return (*tree[: path[0]], replaced(tree[path[0]], path[1:], subtree), *tree[path[0] + 1 :])
