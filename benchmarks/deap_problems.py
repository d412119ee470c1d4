"""Scoring DEAP's trees. An error of 0 is a solution.

All cases are evaluated at once, and a stack interpreter takes the place of `gp.compile`.
"""

from copy import deepcopy
from functools import partial

import numpy as np

from gpengine.problems.regression.definition import TOLERANCE

INFIX = {"and": "({}&{})", "or": "({}|{})", "nand": "({}&{}^ones)", "nor": "(({}|{})^ones)"}


def interpret(tree, inputs, binary, others):
    stack = []
    push, pop = stack.append, stack.pop
    for node in reversed(tree):
        name = node.name
        if name in inputs:
            push(inputs[name])
        elif name in binary:
            push(binary[name](pop(), pop()))
        elif node.arity == 1:
            push(others[name](pop()))
        else:
            push(others[name](*[pop() for _ in range(node.arity)]))
    return stack[0]


class Boolean:
    """The cases are the bits of an integer."""

    def __init__(self, experiment, seed):
        definition, cases = experiment.problem.definition, range(experiment.problem.cases)
        self.ones = ones = 2 ** len(cases) - 1
        wanted = definition.target(np.array(cases)).tolist()
        self.target = sum(int(bit) << case for case, bit in enumerate(wanted))
        self.inputs = {
            name: sum((case >> bit & 1) << case for case in cases)
            for bit, name in enumerate(definition.inputs)
        }
        self.gates = {
            "and": int.__and__,
            "or": int.__or__,
            "nand": lambda a, b: a & b ^ ones,
            "nor": lambda a, b: (a | b) ^ ones,
        }
        self.others = {"not": ones.__xor__, "if": lambda a, b, c: c ^ ((b ^ c) & a)}
        self.adfs = experiment.language.phases[0].adfs

    def error(self, trees):
        others = self.others
        for adf, body in zip(self.adfs, trees, strict=False):
            others[adf.name] = self.compile_body(adf, body, others)
        return (interpret(trees[-1], self.inputs, self.gates, others) ^ self.target).bit_count()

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


class Regression:
    """The cases are a numpy array."""

    def __init__(self, experiment, seed):
        definition = experiment.problem.definition
        *points, self.target = definition.table(seed, 1)
        self.inputs = dict(zip(definition.inputs, points, strict=True))
        self.binary = {
            "+": np.add,
            "-": np.subtract,
            "*": np.multiply,
            "pdiv": lambda a, b: np.where(b == 0, 1.0, a / b),
        }
        self.others = {
            "sin": np.sin,
            "cos": np.cos,
            "exp": np.exp,
            "plog": lambda a: np.log(np.where(a == 0, 1.0, np.abs(a))),
        }
        np.seterr(all="ignore")

    def error(self, trees):
        errors = np.abs(interpret(trees[0], self.inputs, self.binary, self.others) - self.target)
        total = errors.sum()
        if total <= TOLERANCE * len(errors) and errors.max() <= TOLERANCE:
            return 0
        return total if total < np.inf else np.inf


class Ant:
    """As in DEAP's own example, a program is a nest of closures that act on a simulator."""

    def __init__(self, experiment, seed):
        definition, self.steps = experiment.problem.definition, experiment.problem.steps
        self.trail = [[cell == "#" for cell in row] for row in definition.trail]
        self.pellets = definition.pellets
        self.actions = {"move": self.move, "left": self.left, "right": self.right}
        self.binary = {"if-food-ahead": partial(partial, self.sense), "progn2": in_turn}

    def error(self, trees):
        program = interpret(trees[0], self.actions, self.binary, {"progn3": in_turn})
        self.food = self.fresh_trail()
        self.row = self.column = self.down = self.taken = self.eaten = 0
        self.across = 1
        while self.taken < self.steps:
            program()
        return self.pellets - self.eaten

    def fresh_trail(self):
        return [row[:] for row in self.trail]

    def sense(self, if_food, otherwise):
        row, column = (self.row + self.down) % 32, (self.column + self.across) % 32
        (if_food if self.food[row][column] else otherwise)()

    def move(self):
        if self.taken < self.steps:
            self.taken += 1
            self.row, self.column = (self.row + self.down) % 32, (self.column + self.across) % 32
            if self.food[self.row][self.column]:
                self.food[self.row][self.column] = False
                self.eaten += 1

    def left(self):
        self.taken += 1
        self.down, self.across = -self.across, self.down

    def right(self):
        self.taken += 1
        self.down, self.across = self.across, -self.down


class ExampleAnt(Ant):
    """DEAP's example makes a deep copy of the trail for each walk."""

    def fresh_trail(self):
        return deepcopy(self.trail)


def in_turn(*actions):
    def act():
        for action in actions:
            action()

    return act
