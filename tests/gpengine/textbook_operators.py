"""Making, choosing and changing trees as docs/algorithm.md describes it, in plain Python.

They draw the same random numbers in the same order as the engine, from numpy's SFC64.
"""

import math
from bisect import bisect_right
from itertools import accumulate
from statistics import median

import numpy as np

from tests.gpengine.interpreter import depth, size


class Dice:
    def __init__(self, seed, number):
        self.generator = np.random.SFC64()
        state = {"state": np.array([seed, number, seed, 1], np.uint64)}
        self.generator.state = self.generator.state | {"state": state}
        self.generator.random_raw(20)

    def below(self, bound):
        return (self.generator.random_raw() >> 21) * bound >> 43

    def share(self):
        return (self.generator.random_raw() >> 11) / 2**53

    def choice(self, options):
        return options[self.below(len(options))]

    def subset(self, count, total):
        chosen = set()
        for last in range(total - count, total):
            drawn = self.below(last + 1)
            chosen.add(last if drawn in chosen else drawn)
        return sorted(chosen)


def points(tree, path=()):
    yield path, tree
    for position in range(1, len(tree)):
        yield from points(tree[position], (*path, position))


def replaced(tree, path, subtree):
    if not path:
        return subtree
    return (*tree[: path[0]], replaced(tree[path[0]], path[1:], subtree), *tree[path[0] + 1 :])


class Breeder:
    def __init__(self, settings, branches, dice):
        self.settings, self.branches, self.dice = settings, branches, dice

    def random_population(self, individuals):
        population = []
        while len(population) < individuals:
            for _ in range(101):
                program = {branch.name: self.initial_tree(branch) for branch in self.branches}
                if program not in population:
                    break
            population.append(program)
        return population

    def initial_tree(self, branch):
        full = self.dice.share() >= 0.5
        tree = self.random_tree(
            branch, 2 + self.dice.below(min(6, self.settings.max_depth) - 1), full
        )
        return tree if size(tree) <= self.settings.max_size else self.initial_tree(branch)

    def random_tree(self, branch, levels, full=False):
        above_leaves = (full and branch.functions) or branch.terminals + branch.functions
        name, arity = self.dice.choice(branch.terminals if levels == 1 else above_leaves)
        return (
            self.label(name),
            *(self.random_tree(branch, levels - 1, full) for _ in range(arity)),
        )

    def label(self, name):
        if name != "constant":
            return name
        (centre, spread, normal), share = self.settings.constant_set, self.dice.share
        if normal:
            radius = math.sqrt(-2 * math.log(1 - share()))
            return repr(centre + spread * (radius * math.cos(math.tau * share())))
        return repr(centre + spread * (2 * share() - 1))

    def children(self, select):
        settings, mother, draw = self.settings, select(), self.dice.share()
        if draw < settings.crossover:
            father, name = select(), self.dice.choice(self.branches).name
            (her_path, hers), (his_path, his) = self.point(mother[name]), self.point(father[name])
            return [
                self.child(mother, name, her_path, his),
                self.child(father, name, his_path, hers),
            ]
        bound = settings.crossover
        for mutation in (self.subtree_mutation, self.point_mutation, self.shrink_mutation):
            bound += getattr(settings, mutation.__name__)
            if draw < bound:
                branch = self.dice.choice(self.branches)
                return [self.child(mother, branch.name, *mutation(mother[branch.name], branch))]
        return [mother]

    def subtree_mutation(self, tree, branch):
        return self.point(tree)[0], self.random_tree(branch, 5)

    def shrink_mutation(self, tree, branch):
        return self.point(tree, 1)[0], self.random_tree(branch, 1)

    def point_mutation(self, tree, branch):
        internals = sum(len(subtree) > 1 for _, subtree in points(tree))
        path, (old, *subtrees) = self.point(tree, internals / size(tree))
        allowed = branch.terminals + branch.functions
        others = [name for name, arity in allowed if arity == len(subtrees) and name != old]
        return path, (self.label(self.dice.choice(others)) if others else old, *subtrees)

    def point(self, tree, internal_chance=0.9):
        internal = len(tree) > 1 and self.dice.share() < internal_chance
        return self.dice.choice([each for each in points(tree) if (len(each[1]) > 1) == internal])

    def child(self, parent, name, path, subtree):
        tree = replaced(parent[name], path, subtree)
        fits = depth(tree) <= self.settings.max_depth and size(tree) <= self.settings.max_size
        return parent | {name: tree} if fits else parent


def fittest_first(fitness):
    return sorted(range(len(fitness)), key=fitness.__getitem__)


def selector(settings, fitness, errors, dice):
    """A function that picks the number of a parent."""
    if settings.selection == "tournament":
        return lambda: min(entrants(settings, dice), key=fitness.__getitem__)
    if "lexicase" in settings.selection:
        return lexicase(errors, "epsilon" in settings.selection, dice)
    return roulette(fitness, settings.selection == "over-selection", dice)


def entrants(settings, dice):
    return [dice.below(settings.population) for _ in range(settings.tournament)]


def roulette(fitness, greedy, dice):
    order = fittest_first(fitness)[::-1] if greedy else range(len(fitness))
    *starts, total = accumulate((1 / (1 + fitness[each]) for each in order), initial=0)
    top_start = starts[bisect_right(starts, (1 - 0.32) * total) - 1] if greedy else 0

    def select():
        if not total:
            return dice.below(len(order))
        low, high = (0, top_start) if top_start and dice.share() >= 0.8 else (top_start, total)
        return order[bisect_right(starts, low + dice.share() * (high - low)) - 1]

    return select


def lexicase(errors, tolerant, dice):
    def deviation(column):
        middle = median(column)
        return median(0 if error == middle else abs(error - middle) for error in column)

    epsilons = [deviation(column) if tolerant else 0 for column in zip(*errors, strict=True)]
    order = list(range(len(epsilons)))
    # The order in which the engine counts the survivors.
    everyone = sorted(range(len(errors)), key=lambda each: (errors.index(errors[each]), -each))

    def select():
        pool = everyone
        for taken in range(len(order)):
            if all(errors[each] == errors[pool[0]] for each in pool):
                break
            drawn = taken + dice.below(len(order) - taken)
            order[taken], order[drawn] = order[drawn], order[taken]
            case = order[taken]
            least = min(errors[each][case] for each in pool)
            pool = [each for each in pool if errors[each][case] <= least + epsilons[case]]
        return dice.choice(pool)

    return select
