"""What a plug-in imports. docs/plugins.md describes it."""

from collections import namedtuple
from collections.abc import Callable
from typing import Any

from gpengine.evolution.kernel import add_method, kernel, record
from gpengine.evolution.scoring.own_functions import CALLS
from gpengine.plugins.declaration import Kind
from gpengine.plugins.loading import declare
from gpengine.problems.dataset import Dataset

__all__ = [
    "Dataset",
    "boolean_function",
    "fitness",
    "kernel",
    "problem",
    "regression_function",
    "selection",
    "staging",
    "variation",
]

Decorator = Callable[[Any], Any]
MOST_BOOLEAN_ARGUMENTS = 6


def selection(name: str) -> Decorator:
    return _piece(Kind.SELECTION, name, "select", range(2, 3))


def fitness(name: str) -> Decorator:
    return _piece(Kind.FITNESS, name, "rate", range(3, 4))


def variation(name: str) -> Decorator:
    return _piece(Kind.VARIATION, name, "vary", range(3, 4))


def staging(name: str) -> Decorator:
    return _piece(Kind.STAGING, name, "choose_cases", range(1, 2))


def regression_function(name: str) -> Decorator:
    return _piece(Kind.REGRESSION_FUNCTION, name, "apply", range(1, len(CALLS) + 1))


def boolean_function(name: str) -> Decorator:
    return _piece(Kind.BOOLEAN_FUNCTION, name, "apply", range(1, MOST_BOOLEAN_ARGUMENTS + 1))


def problem(name: str) -> Decorator:
    return _piece(Kind.PROBLEM, name, "define", range(1))


def _piece(kind: Kind, name: str, method: str, arities: range) -> Decorator:
    def decorate(piece: Any) -> Any:
        declare(piece, kind, name, method)
        piece = piece if piece._fields else _with_a_field(piece)
        if (arity := piece.declared["arity"]) not in arities:
            allowed = " to ".join(map(str, sorted({arities[0], arities[-1]})))
            raise TypeError(f"{method} takes {allowed} arguments after self, not {arity}")
        if kind is Kind.REGRESSION_FUNCTION:
            add_method(piece, f"apply_to_{arity}", piece.apply)
            add_method(piece, "apply_to_any", CALLS[arity])
        elif kind not in (Kind.BOOLEAN_FUNCTION, Kind.PROBLEM):  # These two become tables.
            add_method(piece, method, getattr(piece, method))
        if kind in (Kind.SELECTION, Kind.FITNESS):
            add_method(piece, "prepare", getattr(piece, "prepare", _prepare_nothing))
        return record(piece)

    return decorate


def _with_a_field(piece: Any) -> Any:
    """Numba cannot call the methods of an empty tuple."""
    base = namedtuple("base", "unused", defaults=[0])
    own = {key: value for key, value in vars(piece).items() if key not in vars(base)}
    return type(
        piece.__name__, (base,), own | {"__module__": piece.__module__, "__doc__": piece.__doc__}
    )


def _prepare_nothing(self: Any, population: Any) -> None:
    pass
