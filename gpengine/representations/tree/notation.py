"""Formats a tree as an S-expression, an infix formula or a diagram.

Nothing here is recursive, since trees can be too deep for that.
"""

from collections.abc import Callable, Iterator, Sequence

from gpengine.problems.primitives import Primitive

Prefix = Sequence[Primitive]  # A tree's nodes, each before its children.

INFIX = {"+", "-", "*", "/", "and", "or", "nand", "nor", "xor", "xnor"}


def fold[Value](tree: Prefix, combine: Callable[[str, list[Value]], Value]) -> Value:
    """Work out a value for each node from its name and its children's values. Return the root's."""
    stack: list[Value] = []
    for name, arity in reversed(tree):
        stack.append(combine(name, [stack.pop() for _ in range(arity)]))
    return stack.pop()


def as_s_expression(tree: Prefix) -> str:
    """
    >>> as_s_expression([Primitive("or", 2), Primitive("d0", 0), Primitive("d1", 0)])
    '(or d0 d1)'
    """
    return fold(tree, lambda name, parts: f"({' '.join([name, *parts])})" if parts else name)


def as_formula(tree: Prefix) -> str:
    """Format a tree with infix operators and function calls.

    >>> as_formula([("*", 2), ("+", 2), ("x", 0), ("-2.5", 0), ("sin", 1), ("x", 0)])
    '(x + -2.5) * sin(x)'
    """

    def combine(name: str, operands: list[tuple[str, bool]]) -> tuple[str, bool]:
        """Each text comes with whether it would need brackets as an operand."""
        if name in INFIX:
            terms = (f"({term})" if is_infix else term for term, is_infix in operands)
            return f" {name} ".join(terms), True
        arguments = ", ".join(term for term, _ in operands)
        return f"{name}({arguments})" if operands else name, False

    return fold(tree, combine)[0]


def as_diagram(tree: Prefix) -> Iterator[str]:
    """Yield a line for each node.

    >>> print(*as_diagram([("or", 2), ("not", 1), ("d0", 0), ("d1", 0)]), sep="\\n")
    or
    ├ not
    │ └ d0
    └ d1
    """
    awaited: list[int] = []  # For each ancestor, its children that are still to come.
    for name, arity in tree:
        if awaited:
            awaited[-1] -= 1
        rails = ["│ " if count else "  " for count in awaited[:-1]]
        connector = ["├ " if count else "└ " for count in awaited[-1:]]
        yield "".join([*rails, *connector, name])
        awaited.append(arity)
        while awaited and not awaited[-1]:
            awaited.pop()
