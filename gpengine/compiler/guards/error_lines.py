"""Adds source line numbers to the runtime errors that numba raises without one."""

from typing import Any

from numba.core.callconv import CPUCallConv
from numba.core.lowering import Lower


class LocatingCalls(CPUCallConv):  # type: ignore[misc]
    """A calling convention that gives an exception with no location the current source line."""

    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: Any = None
    ) -> None:
        loc = loc or getattr(builder, "source_line", None)
        super().return_user_exc(builder, exc, exc_args, loc, func_name or "kernel")


class LocatingLower(Lower):  # type: ignore[misc]
    """A lowering that records each instruction's source line, for `LocatingCalls` to read."""

    def lower_inst(self, instruction: Any) -> Any:
        self.builder.source_line = instruction.loc
        return super().lower_inst(instruction)
