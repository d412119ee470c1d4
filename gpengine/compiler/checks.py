"""Declares the runtime checks on a plug-in's code. `guards/` compiles them in."""

from collections.abc import Callable
from typing import Any, NamedTuple

MIN_LOOP_BUDGET = 10**9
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
    """Check a method's last argument wherever a plug-in calls it. The engine's calls skip this."""

    def decorate(method: Method) -> Method:
        method.check = check  # type: ignore[attr-defined]
        return method

    return decorate


def guarded[Function](function: Function) -> Function:
    """Mark an engine kernel to be compiled with a plug-in's guards, so it can set a loop budget."""
    function.is_guarded = True  # type: ignore[attr-defined]
    return function
