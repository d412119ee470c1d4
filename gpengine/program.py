"""An evolved program, as text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gpengine.primitives import Primitive


@dataclass(frozen=True)
class Program:
    """An S-expression for each branch: `adf0`, `adf1` and so on, then `main`."""

    trees: dict[str, str]

    @classmethod
    def decode(
        cls, codes: Iterable[int], primitives: Sequence[Primitive], branches: Sequence[str]
    ) -> "Program":
        prefix = (primitives[code] for code in codes)
        return cls({branch: _read_tree(prefix) for branch in branches})

    def __str__(self) -> str:
        return "\n".join(f"{branch} = {tree}" for branch, tree in self.trees.items())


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
