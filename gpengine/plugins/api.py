"""The public API for plug-ins: a decorator for each kind. docs/plugins.md describes it."""

from collections import namedtuple
from collections.abc import Callable
from typing import Any

from gpengine.compiler.kernel import kernel, record
from gpengine.plugins.declaration import Kind
from gpengine.plugins.loading import declare
from gpengine.problems.dataset import Dataset
from gpengine.problems.regression.plugin_functions import CALLS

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
MAX_BOOLEAN_ARGUMENTS = 6


def selection(name: str) -> Decorator:
    """Declare a selection method: a NamedTuple with `select(population, random)`."""
    return _plugin(Kind.SELECTION, name, "select", range(2, 3))


def fitness(name: str) -> Decorator:
    """Declare a fitness function: a NamedTuple with `rate(population, individual, size)`."""
    return _plugin(Kind.FITNESS, name, "rate", range(3, 4))


def variation(name: str) -> Decorator:
    """Declare a variation operator: a NamedTuple with `vary(trees, tree, random)`."""
    return _plugin(Kind.VARIATION, name, "vary", range(3, 4))


def staging(name: str) -> Decorator:
    """Declare a rule for an automatic stage: a NamedTuple with `choose_cases(stage)`."""
    return _plugin(Kind.STAGING, name, "choose_cases", range(1, 2))


def regression_function(name: str) -> Decorator:
    """Declare a regression function: a NamedTuple whose `apply` takes one to three numbers."""
    return _plugin(Kind.REGRESSION_FUNCTION, name, "apply", range(1, len(CALLS) + 1))


def boolean_function(name: str) -> Decorator:
    """Declare a Boolean function: a NamedTuple whose `apply` takes one to six truth values."""
    return _plugin(Kind.BOOLEAN_FUNCTION, name, "apply", range(1, MAX_BOOLEAN_ARGUMENTS + 1))


def problem(name: str) -> Decorator:
    """Declare a problem: a NamedTuple whose `define()` returns a `Dataset`."""
    return _plugin(Kind.PROBLEM, name, "define", range(1))


def _plugin(kind: Kind, name: str, method: str, arities: range) -> Decorator:
    """A decorator that checks a plug-in's class, and marks its methods for compilation."""

    def decorate(plugin: Any) -> Any:
        declare(plugin, kind, name, method)
        if not plugin._fields:
            plugin = _with_a_field(plugin)
        if (arity := plugin.declared["arity"]) not in arities:
            allowed = " to ".join(map(str, sorted({arities[0], arities[-1]})))
            raise TypeError(f"{method} takes {allowed} arguments after self, not {arity}")
        if kind is Kind.REGRESSION_FUNCTION:
            _add_kernel(plugin, f"apply_to_{arity}", plugin.apply)
            _add_kernel(plugin, "apply_to_any", CALLS[arity])
        elif kind not in (Kind.BOOLEAN_FUNCTION, Kind.PROBLEM):  # These two become tables.
            _add_kernel(plugin, method, getattr(plugin, method))
        if kind in (Kind.SELECTION, Kind.FITNESS):
            _add_kernel(plugin, "prepare", getattr(plugin, "prepare", _prepare_nothing))
        return record(plugin)

    return decorate


def _add_kernel(plugin: type, name: str, method: Callable[..., Any]) -> None:
    setattr(plugin, name, kernel(method))


def _with_a_field(plugin: Any) -> Any:
    """Rebuild a class with a dummy field, since numba cannot call an empty tuple's methods."""
    base = namedtuple("base", "unused", defaults=[0])
    members = {key: value for key, value in vars(plugin).items() if key not in vars(base)}
    members |= {"__module__": plugin.__module__, "__doc__": plugin.__doc__}
    return type(plugin.__name__, (base,), members)


def _prepare_nothing(self: Any, population: Any) -> None:
    pass
