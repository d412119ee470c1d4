"""An S-expression redrawn, as a formula or as a tree. Trees can be too deep for recursion."""

import re
from collections.abc import Iterator

INFIX = {"+", "-", "*", "/", "and", "or", "nand", "nor", "xor", "xnor"}


def as_formula(tree: str) -> str:
    """
    >>> as_formula("(+ (* x -2.5) (pdiv (sin x) (- x 1.0)))")
    '(x * -2.5) + pdiv(sin(x), x - 1.0)'
    """
    # For each open bracket: its name, and its operands with whether they need brackets.
    stack: list[tuple[str, list[tuple[str, bool]]]] = [("", [])]
    for token in _tokens(tree):
        if token.startswith("("):
            stack.append((token[1:], []))
        elif token != ")":
            stack[-1][1].append((token, False))
        else:
            name, operands = stack.pop()
            if name in INFIX:
                text = f" {name} ".join(f"({it})" if loose else it for it, loose in operands)
            else:
                text = f"{name}({', '.join(it for it, _ in operands)})"
            stack[-1][1].append((text, name in INFIX))
    return stack[0][1][0][0]


def as_tree(tree: str) -> Iterator[str]:
    """A line for each node.

    >>> print(*as_tree("(or (not d0) d1)"), sep="\\n")
    or
    ├ not
    │ └ d0
    └ d1
    """
    tokens, open_at, ends = _tokens(tree), [], {}
    for index, token in enumerate(tokens):
        if token.startswith("("):
            open_at.append(index)
        elif token == ")":
            ends[open_at.pop()] = index
    rails: list[str] = []
    for index, token in enumerate(tokens):
        if token == ")":
            rails.pop()
            continue
        is_last = not rails or tokens[ends.get(index, index) + 1] == ")"
        yield "".join(rails) + ("" if not rails else "└ " if is_last else "├ ") + token.lstrip("(")
        if token.startswith("("):
            rails.append("" if not rails else "  " if is_last else "│ ")


def _tokens(tree: str) -> list[str]:
    return re.findall(r"\(?[^\s()]+|\)", tree)
