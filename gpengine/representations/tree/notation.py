"""Formats an S-expression as an infix formula or as a tree diagram.

Nothing here is recursive, since trees can be too deep for that.
"""

import re
from collections.abc import Iterator

INFIX = {"+", "-", "*", "/", "and", "or", "nand", "nor", "xor", "xnor"}


def as_formula(tree: str) -> str:
    """Format an S-expression with infix operators and function calls.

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
                terms = (f"({term})" if is_infix else term for term, is_infix in operands)
                text = f" {name} ".join(terms)
            else:
                text = f"{name}({', '.join(term for term, _ in operands)})"
            stack[-1][1].append((text, name in INFIX))
    return stack[0][1][0][0]


def as_tree(tree: str) -> Iterator[str]:
    """Yield the lines of a tree diagram, one for each node.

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
    indents: list[str] = []
    for index, token in enumerate(tokens):
        if token == ")":
            indents.pop()
            continue
        if not indents:  # The root.
            connector, indent = "", ""
        elif tokens[ends.get(index, index) + 1] == ")":  # Its parent's last child.
            connector, indent = "└ ", "  "
        else:
            connector, indent = "├ ", "│ "
        yield "".join(indents) + connector + token.lstrip("(")
        if token.startswith("("):
            indents.append(indent)


def _tokens(tree: str) -> list[str]:
    return re.findall(r"\(?[^\s()]+|\)", tree)
