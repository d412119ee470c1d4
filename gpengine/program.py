"""An evolved program, as text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from gpengine.primitives import CONSTANT, Primitive
from gpengine.records import CODE, CODES_IN_A_NUMBER


@dataclass(frozen=True)
class Program:
    """An S-expression for each branch: those of early stages, then the ADFs, then the outputs."""

    trees: dict[str, str]

    @classmethod
    def decode(
        cls, codes: Iterable[int], primitives: Sequence[Primitive], branches: Sequence[str]
    ) -> Program:
        prefix = _read_primitives(iter(codes), primitives)
        return cls({branch: _read_tree(prefix) for branch in branches})

    def __str__(self) -> str:
        return "\n".join(f"{branch} = {tree}" for branch, tree in self.trees.items())


def _read_primitives(codes: Iterator[int], primitives: Sequence[Primitive]) -> Iterator[Primitive]:
    for code in codes:
        if primitives[code] == CONSTANT:
            number = np.fromiter(islice(codes, CODES_IN_A_NUMBER), CODE).view("<f8").item()
            yield Primitive(repr(number), 0)
        else:
            yield primitives[code]


def _read_tree(prefix: Iterator[Primitive]) -> str:
    words: list[str] = []
    awaited: list[int] = []  # For each open bracket, the arguments still to come.
    for name, arity in prefix:
        if arity:
            words.append(f"({name}")
            awaited.append(arity)
            continue
        words.append(name)
        while awaited and awaited[-1] == 1:
            awaited.pop()
            words[-1] += ")"
        if not awaited:
            break
        awaited[-1] -= 1
    return " ".join(words)
