"""Compiles a plug-in's kernel with its guards: error lines, operand checks and a loop budget."""

from typing import Any

from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.typed_passes import NativeLowering

from gpengine.compiler.guards.error_lines import LocatingCalls, LocatingLower
from gpengine.compiler.guards.loop_budget import CountingCalls, CountingLower
from gpengine.compiler.guards.operand_checks import CheckingLower


def needs_guards(function: Any) -> bool:
    """Whether a kernel is a user's, or is one of the engine's that is marked `@guarded`."""
    is_user_code = not function.__module__.startswith(("gpengine", "numba"))
    return is_user_code or hasattr(function, "is_guarded")


def add_guards(pipeline: Any) -> Any:
    """Replace the lowering pass of a numba pipeline with the one that adds guards."""
    pipeline.passes = [
        (_GuardingPass if step is NativeLowering else step, label)
        for step, label in pipeline.passes
    ]
    pipeline.finalize()
    return pipeline


class _GuardedCalls(LocatingCalls, CountingCalls):
    pass


class _GuardedContext(CPUContext):  # type: ignore[misc]
    call_conv = property(_GuardedCalls)


class _GuardedLower(LocatingLower, CheckingLower, CountingLower):
    def init(self) -> None:
        super().init()
        self.context.__class__ = _GuardedContext  # The context is this function's own copy.


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardingPass(NativeLowering):  # type: ignore[misc]
    _name = "guarding_lowering"
    lowering_class = _GuardedLower
