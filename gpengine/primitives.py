"""The functions and terminals that programs are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Primitive(NamedTuple):
    name: str
    arity: int


class Branch(NamedTuple):
    """One tree of an individual, and what it may contain."""

    name: str
    terminals: tuple[Primitive, ...]
    functions: tuple[Primitive, ...]


@dataclass(frozen=True)
class Language:
    """What an individual is made of: a branch for each ADF, then the main branch."""

    inputs: tuple[Primitive, ...]
    arguments: tuple[Primitive, ...]
    functions: tuple[Primitive, ...]
    adfs: tuple[Primitive, ...]
    nested: bool

    @classmethod
    def of(
        cls,
        inputs: Sequence[str],
        functions: Sequence[Primitive],
        adf_arities: Sequence[int],
        nested: bool,
    ) -> "Language":
        return cls(
            inputs=tuple(Primitive(name, 0) for name in inputs),
            arguments=tuple(Primitive(f"arg{i}", 0) for i in range(max(adf_arities, default=0))),
            functions=tuple(functions),
            adfs=tuple(Primitive(f"adf{i}", arity) for i, arity in enumerate(adf_arities)),
            nested=nested,
        )

    @property
    def terminals(self) -> tuple[Primitive, ...]:
        return self.inputs + self.arguments

    @property
    def primitives(self) -> tuple[Primitive, ...]:
        """Every primitive. Its position here is its code."""
        return self.terminals + self.functions + self.adfs

    @property
    def branches(self) -> tuple[Branch, ...]:
        bodies = (
            Branch(
                adf.name,
                self.arguments[: adf.arity],
                self.functions + (self.adfs[:position] if self.nested else ()),
            )
            for position, adf in enumerate(self.adfs)
        )
        return (*bodies, Branch("main", self.inputs, self.functions + self.adfs))
