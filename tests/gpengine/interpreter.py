"""A plain interpreter that takes one case at a time. It shares no code with the engine.

A tree is a tuple of a name and its subtrees, and a program maps each branch to its tree.
"""

import math
import re
from functools import cache
from itertools import cycle

from gpengine.problems.ant.definition import SANTA_FE_TRAIL


def as_ieee(function, otherwise=lambda *_: math.nan):
    """Python raises where the processor gives infinity or NaN."""

    def apply(*arguments):
        try:
            return function(*arguments)
        except ArithmeticError, ValueError:
            return otherwise(*arguments)

    return apply


divide = as_ieee(lambda a, b: a / b, lambda a, b: a * math.copysign(math.inf, b))
FUNCTIONS = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "nand": lambda a, b: not (a and b),
    "nor": lambda a, b: not (a or b),
    "not": lambda a: not a,
    "if": lambda condition, then, otherwise: then if condition else otherwise,
    "xor": lambda a, b: a != b,
    "xnor": lambda a, b: a == b,
    "and-not": lambda a, b: a and not b,
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": divide,
    "aq": lambda a, b: divide(a, math.sqrt(1 + b * b)),
    "pdiv": lambda a, b: a / b if b else 1.0,
    "sin": as_ieee(math.sin),
    "cos": as_ieee(math.cos),
    "tan": as_ieee(math.tan),
    "tanh": math.tanh,
    "exp": as_ieee(math.exp, lambda a: math.inf),
    "log": as_ieee(math.log, lambda a: math.nan if a else -math.inf),
    "plog": lambda a: math.log(abs(a)) if a else 0.0,
    "sqrt": as_ieee(math.sqrt),
    "psqrt": lambda a: math.sqrt(abs(a)),
    "inv": lambda a: divide(1.0, a),
    "neg": lambda a: -a,
    "square": lambda a: a * a,
    "cube": lambda a: a * a * a,
}


def parse(text):
    stack = [[]]
    for token in re.findall(r"\(?[^\s()]+|\)", text):
        if token.startswith("("):
            stack.append([token[1:]])
        else:
            finished = tuple(stack.pop()) if token == ")" else (token,)
            stack[-1].append(finished)
    [[tree]] = stack
    return tree


def parse_program(program):
    return {branch: parse(text) for branch, text in program.trees.items()}


def size(tree):
    return 1 + sum(map(size, tree[1:]))


def depth(tree):
    return 1 + max(map(depth, tree[1:]), default=0)


@cache
def truth_table(name):
    """For each case in counting order: the inputs, lowest bit first, and the right outputs."""
    n = int(re.search(r"\d+", name)[0])
    if "adder" in name or "multiplier" in name:
        names = [f"{letter}{i}" for letter in "ab" for i in range(n)] + ["carry"] * ("full" in name)
    else:
        address = {3: 1, 6: 2, 11: 3, 20: 4}[n] if "multiplexer" in name else 0
        names = [f"d{i}" for i in range(n - address)] + [f"a{i}" for i in range(address)]

    def case(number):
        digits = f"{number:0{len(names)}b}"[::-1]
        inputs = {name: digit == "1" for name, digit in zip(names, digits, strict=True)}
        return inputs, right_outputs(name, n, inputs)

    return [case(number) for number in range(min(2 ** len(names), 2**11))]


def right_outputs(name, n, inputs):
    a, b = (sum(inputs.get(f"{x}{i}", 0) * 2**i for i in range(n)) for x in "ab")
    ones = sum(inputs.values())
    if "adder" in name:
        total = a + b + inputs.get("carry", 0)
        return {f"sum{i}": total // 2**i % 2 == 1 for i in range(n + 1)}
    if "multiplier" in name:
        return {f"product{i}": a * b // 2**i % 2 == 1 for i in range(2 * n)}
    if "multiplexer" in name:
        return {"main": inputs[f"d{a}"]}
    return {"main": ones > n - ones if "majority" in name else ones % 2 == ("odd" in name)}


def boolean_cases(problem):
    assert problem.cases <= len(truth_table(problem.name))
    return truth_table(problem.name)[: problem.cases]


def regression_cases(problem, seed, run):
    """The training cases and the test cases."""
    definition = problem.definition
    cases = [
        (dict(zip(definition.inputs, point, strict=True)), {definition.outputs[0]: target})
        for *point, target in definition.table(seed, run).T.tolist()
    ]
    return cases[: problem.cases], cases[definition.cases :]


def case_errors(program, cases):
    """The wrong outputs of a Boolean program, or the distance of a regression, on each case."""
    calls = {}

    def value(tree, variables):
        name, *subtrees = tree
        if name == "select":
            part = next(
                k for k in range(len(subtrees)) if number < len(cases) * (k + 1) // len(subtrees)
            )
            return value(subtrees[part], variables)
        if not subtrees:
            if name in program:
                return value(program[name], variables)
            return variables[name] if name in variables else float(name)
        arguments = tuple(value(subtree, variables) for subtree in subtrees)
        if name in FUNCTIONS:
            return FUNCTIONS[name](*arguments)
        if (key := (name, repr(arguments))) not in calls:
            calls[key] = value(program[name], {f"arg{i}": x for i, x in enumerate(arguments)})
        return calls[key]

    errors = []
    for number, (inputs, outputs) in enumerate(cases):  # noqa: B007  `select` reads it.
        error = sum(abs(value(program[name], inputs) - right) for name, right in outputs.items())
        errors.append(math.inf if math.isnan(error) else error)
    return errors


def pellets_eaten(tree, steps):
    trail = SANTA_FE_TRAIL.split()
    food = {(x, y) for y, row in enumerate(trail) for x, cell in enumerate(row) if cell == "#"}
    x, y, dx, dy, pellets = 0, 0, 1, 0, len(food)

    def actions(tree):
        name, *subtrees = tree
        if name == "if-food-ahead":
            subtrees = [subtrees[((x + dx) % 32, (y + dy) % 32) not in food]]
        if not subtrees:
            yield name
        for subtree in subtrees:
            yield from actions(subtree)

    endless = (action for program in cycle([tree]) for action in actions(program))
    for _, action in zip(range(steps), endless, strict=False):
        if action == "move":
            x, y = (x + dx) % 32, (y + dy) % 32
            food.discard((x, y))
        else:
            dx, dy = (dy, -dx) if action == "left" else (-dy, dx)
    return pellets - len(food)
