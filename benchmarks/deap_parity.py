"""Even parity in DEAP at gptui's settings, in the fastest fair form that we know.

All cases are evaluated at once as the bits of an integer, a stack interpreter takes the place of
`gp.compile` for the main tree, nothing is deep-copied, and an unchanged individual keeps its
fitness.
"""

import random

from deap import gp, tools

INFIX = {"and": "({}&{})", "or": "({}|{})", "nand": "({}&{}^ones)", "nor": "(({}|{})^ones)"}


class Individual:
    __slots__ = ("error", "trees")

    def __init__(self, trees):
        self.trees = trees
        self.error = None

    @property
    def merit(self):
        return -self.error


class DeapParity:
    def __init__(self, experiment):
        self.experiment = experiment
        self.sets = [primitive_set(branch) for branch in experiment.language.branches]
        inputs, cases = len(experiment.problem.definition.inputs), range(experiment.problem.cases)
        self.ones = ones = 2 ** len(cases) - 1
        self.target = sum((case.bit_count() % 2 == 0) << case for case in cases)
        self.inputs = {
            f"d{bit}": sum((case >> bit & 1) << case for case in cases) for bit in range(inputs)
        }
        self.gates = {
            "and": int.__and__,
            "or": int.__or__,
            "nand": lambda a, b: a & b ^ ones,
            "nor": lambda a, b: (a | b) ^ ones,
        }
        self.adfs = experiment.language.phases[0].adfs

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

    def error(self, trees):
        adfs = {}
        for adf, body in zip(self.adfs, trees, strict=False):
            adfs[adf.name] = self.compile_body(adf, body, adfs)
        stack, gates, inputs = [], self.gates, self.inputs
        push, pop = stack.append, stack.pop
        for node in reversed(trees[-1]):
            name = node.name
            if name in inputs:
                push(inputs[name])
            elif name in gates:
                push(gates[name](pop(), pop()))
            else:
                push(adfs[name](*[pop() for _ in range(node.arity)]))
        return (stack[0] ^ self.target).bit_count()

    def compile_body(self, adf, body, earlier):
        """A body is called many times, so it pays to compile it, once for each tree."""
        if not hasattr(body, "code"):
            stack = []
            for node in reversed(body):
                operands = [stack.pop() for _ in range(node.arity)]
                call = f"{node.name}({','.join(operands)})" if operands else node.name
                stack.append(INFIX[node.name].format(*operands) if node.name in INFIX else call)
            parameters = ",".join(f"arg{index}" for index in range(adf.arity))
            body.code = compile(f"lambda {parameters}: {stack[0]}", adf.name, "eval")
        return eval(body.code, {"ones": self.ones, **earlier})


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
