"""Giving a line to the errors that numba raises without one, such as a bad index."""

from typing import Any

from numba.core.callconv import CPUCallConv
from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


def locate_errors(pipeline: Any) -> Any:
    pipeline.passes = [
        (_LocatingPass if step is NativeLowering else step, label)
        for step, label in pipeline.passes
    ]
    pipeline.finalize()
    return pipeline


class _LocatingCalls(CPUCallConv):  # type: ignore[misc]
    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: Any = None
    ) -> None:
        loc = loc or getattr(builder, "source_line", None)
        super().return_user_exc(builder, exc, exc_args, loc, func_name or "kernel")


class _LocatingContext(CPUContext):  # type: ignore[misc]
    call_conv = property(_LocatingCalls)


class _LocatingLower(Lower):  # type: ignore[misc]
    def lower_inst(self, instruction: Any) -> Any:
        self.context.__class__ = _LocatingContext  # The context is this function's own copy.
        self.builder.source_line = instruction.loc
        return super().lower_inst(instruction)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LocatingPass(NativeLowering):  # type: ignore[misc]
    _name = "locating_lowering"
    lowering_class = _LocatingLower
