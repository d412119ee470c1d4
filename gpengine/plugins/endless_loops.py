"""Stops a plug-in's plain Python, such as `allocate` or `define`, if it loops for too long."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import count
from sys import monitoring
from types import CodeType

from gpengine.compiler.checks import ENDLESS

BUDGET = 10**8  # Of loop turns and calls together.

_turns: ContextVar[Iterator[int] | None] = ContextVar("turns", default=None)


def count_turns_in(code: CodeType) -> None:
    """Count the loop turns and calls in this code and its functions. Other code is not slowed."""
    monitoring.set_local_events(_tool(), code, monitoring.events.JUMP | monitoring.events.PY_START)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            count_turns_in(constant)


@contextmanager
def limiting_turns() -> Iterator[None]:
    """Give the plug-in code that this thread runs inside the block one shared budget."""
    with _turns.set(count()):
        yield


@cache
def _tool() -> int:
    """Claim a `sys.monitoring` tool id, and register the callbacks under it."""
    # Python reserves neither of these ids.
    tool = next(number for number in (4, 3) if monitoring.get_tool(number) is None)
    monitoring.use_tool_id(tool, "gptui")
    monitoring.register_callback(tool, monitoring.events.JUMP, _on_jump)
    monitoring.register_callback(tool, monitoring.events.PY_START, _on_call)
    return tool


def _on_jump(code: CodeType, source: int, destination: int) -> object:
    if destination > source:
        return monitoring.DISABLE
    _on_call(code, source)
    return None


def _on_call(code: CodeType, offset: int) -> None:
    turns = _turns.get()
    if turns is not None and next(turns) > BUDGET:
        raise RuntimeError(ENDLESS)
