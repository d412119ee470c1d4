"""Declares the checks that are compiled into a plug-in's code. `guards/` compiles them."""

from collections.abc import Callable
from typing import Any, NamedTuple

LEAST_LOOP_BUDGET = 10**9
ENDLESS = "it went past its budget of loop turns, and may never end"
RECURSES = "compiled code cannot call itself; use a loop"


class Check(NamedTuple):
    """A condition on the last operand of an operator or a call."""

    holds: Callable[[Any], bool]
    message: str
    error: type[Exception] = ValueError
    # Evolved programs give a regression function any float at all, and that is not its fault.
    spares_regression: bool = False


def requires[Method](check: Check) -> Callable[[Method], Method]:
    """Check a method's last argument where a plug-in calls it. The engine's calls pay nothing."""

    def decorate(method: Method) -> Method:
        method.check = check  # type: ignore[attr-defined]
        return method

    return decorate


def guarded[Function](function: Function) -> Function:
    """Compile one of the engine's kernels as a plug-in's is, so that it can set a loop budget."""
    function.is_guarded = True  # type: ignore[attr-defined]
    return function
