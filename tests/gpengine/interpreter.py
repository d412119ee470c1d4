"""A plain interpreter that takes one case at a time. It shares no code with the engine.

A tree is a tuple of a name and its subtrees, and a program maps each branch to its tree.
"""

import re

GATES = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "nand": lambda a, b: not (a and b),
    "nor": lambda a, b: not (a or b),
    "not": lambda a: not a,
    "if": lambda condition, then, otherwise: then if condition else otherwise,
}


def parse(text):
    stack = [[]]
    for token in re.findall(r"\(\w+|\)|\w+", text):
        if token.startswith("("):
            stack.append([token[1:]])
        else:
            finished = tuple(stack.pop()) if token == ")" else (token,)
            stack[-1].append(finished)
    [[tree]] = stack
    return tree


def parse_program(program):
    return {branch: parse(text) for branch, text in program.trees.items()}


def cases_of(problem):
    """(inputs, expected output) in counting order, with the first input most significant."""
    count = int(re.search(r"\d+", problem.name)[0])
    address_bits = {3: 1, 6: 2, 11: 3, 20: 4}[count] if "multiplexer" in problem.name else 0
    names = [f"a{i}" for i in reversed(range(address_bits))]
    names += [f"d{i}" for i in reversed(range(count - address_bits))]
    cases = []
    for number in range(problem.first_cases or 2**count):
        digits = f"{number:0{count}b}"
        inputs = {name: digit == "1" for name, digit in zip(names, digits, strict=True)}
        if address_bits:
            expected = inputs[f"d{int(digits[:address_bits], 2)}"]
        elif "majority" in problem.name:
            expected = digits.count("1") > digits.count("0")
        else:
            expected = digits.count("1") % 2 == 0
        cases.append((inputs, expected))
    return cases


def wrong_cases(program, cases):
    calls = {}

    def value(tree, variables):
        name, *subtrees = tree
        if not subtrees:
            return variables[name]
        arguments = tuple(value(subtree, variables) for subtree in subtrees)
        if name in GATES:
            return GATES[name](*arguments)
        if (name, arguments) not in calls:
            bound = {f"arg{i}": argument for i, argument in enumerate(arguments)}
            calls[name, arguments] = value(program[name], bound)
        return calls[name, arguments]

    return [value(program["main"], inputs) != expected for inputs, expected in cases]


def size(tree):
    return 1 + sum(map(size, tree[1:]))


def depth(tree):
    return 1 + max(map(depth, tree[1:]), default=0)
