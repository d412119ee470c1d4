"""Decodes a stored program into its trees."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from gpengine.problems.primitives import CONSTANT, Primitive, number
from gpengine.records import CODE, CODES_IN_A_NUMBER, Array
from gpengine.representations.tree.notation import Prefix, as_s_expression


@dataclass(frozen=True)
class Program:
    """A tree for each branch: those of early stages, then the ADFs, then the outputs."""

    branches: dict[str, Prefix]

    @property
    def trees(self) -> dict[str, str]:
        """Each branch as an S-expression."""
        return {name: as_s_expression(tree) for name, tree in self.branches.items()}

    @classmethod
    def decode(
        cls, codes: Array, primitives: Sequence[Primitive], branches: Sequence[str]
    ) -> Program:
        """Read a program from its codes. Raise ValueError if they are not whole trees."""
        codes = np.asarray(codes, CODE)
        nodes = ProgramParser(primitives, len(branches)).find_nodes(codes)
        prefix = (_read_primitive(codes, position, primitives) for position in nodes.tolist())
        return cls({branch: tuple(_take_tree(prefix)) for branch in branches})

    def encode(self, codes: Mapping[Primitive, int]) -> Array:
        """The inverse of `decode`."""
        words: list[int] = []
        for node in chain.from_iterable(self.branches.values()):
            if node in codes:
                words.append(codes[node])
            else:
                words += [codes[CONSTANT], *np.array([node.name], "<f8").view(CODE).tolist()]
        return np.array(words, CODE)

    def __str__(self) -> str:
        return "\n".join(f"{branch} = {tree}" for branch, tree in self.trees.items())


class ProgramParser:
    """Checks the codes of programs in one language, without the cost of making their text."""

    def __init__(self, primitives: Sequence[Primitive], trees: int) -> None:
        self._arities = np.array([primitive.arity for primitive in primitives], np.int64)
        self._constant = primitives.index(CONSTANT) if CONSTANT in primitives else None
        self._trees = trees

    def find_nodes(self, codes: Array) -> Array:
        """Return the position of each node. Raise ValueError if the codes are not whole trees."""
        positions = np.arange(len(codes)) if self._constant is None else self._skip_values(codes)
        nodes = codes[positions]
        if not len(nodes) or nodes.max() >= len(self._arities):
            raise ValueError("a program is empty or has an unknown code")
        awaited = self._trees + (self._arities[nodes] - 1).cumsum()
        if awaited[-1] != 0 or not awaited[:-1].all():
            raise ValueError("a program has too few or too many nodes")
        return positions

    def _skip_values(self, codes: Array) -> Array:
        """The positions of the nodes, without the codes that hold constants' values."""
        is_node, value_end = np.ones(len(codes), np.bool_), 0
        for position in np.flatnonzero(codes == self._constant).tolist():
            if position >= value_end:  # Otherwise it is part of a value that looks like the code.
                value_end = position + 1 + CODES_IN_A_NUMBER
                is_node[position + 1 : value_end] = False
        if value_end > len(codes):
            raise ValueError("a program ends within a constant")
        return np.flatnonzero(is_node)


def _read_primitive(codes: Array, position: int, primitives: Sequence[Primitive]) -> Primitive:
    primitive = primitives[codes[position]]
    if primitive != CONSTANT:
        return primitive
    value = codes[position + 1 : position + 1 + CODES_IN_A_NUMBER].view("<f8").item()
    return number(value)


def _take_tree(prefix: Iterator[Primitive]) -> Iterator[Primitive]:
    awaited = 1
    while awaited:
        primitive = next(prefix)
        awaited += primitive.arity - 1
        if primitive.name.startswith("("):  # A partition's `select` is stored as one terminal.
            name, *parts = primitive.name.strip("()").split()
            yield Primitive(name, len(parts))
            yield from (Primitive(part, 0) for part in parts)
        else:
            yield primitive
