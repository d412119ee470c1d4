from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from gpengine.primitives import Primitive


@dataclass(frozen=True, kw_only=True)
class Definition(ABC):
    """What every problem tells the engine. Each kind of problem has a scorer of its own."""

    all_functions: ClassVar[tuple[Primitive, ...]]  # Those that an experiment may choose from.

    inputs: tuple[str, ...]
    functions: tuple[Primitive, ...]
    outputs: tuple[str, ...] = ("main",)

    @property
    @abstractmethod
    def cases(self) -> int: ...

    @property
    def test_cases(self) -> int:
        return 0

    @abstractmethod
    def worst_error(self, cases: int) -> float | None:
        """The greatest error on so many cases, if there is one."""


@dataclass(frozen=True, kw_only=True)
class UnknownProblem(Definition):
    """That of runs which were done by another system."""

    all_functions = ()

    inputs: tuple[str, ...] = ("unknown",)
    functions: tuple[Primitive, ...] = ()

    @property
    def cases(self) -> int:
        return 1

    def worst_error(self, cases: int) -> None:
        return None
