"""Compiles a plug-in's kernel with its guards: error lines, operand checks and a loop budget."""

from typing import Any

from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.typed_passes import NativeLowering

from gpengine.evolution.error_lines import LocatingCalls, LocatingLower
from gpengine.evolution.loop_budget import CountingCalls, CountingLower
from gpengine.evolution.operand_checks import CheckingLower


def guarded[Function](function: Function) -> Function:
    """Compile one of the engine's kernels as a plug-in's is, so that it can set a loop budget."""
    function.is_guarded = True  # type: ignore[attr-defined]
    return function


def needs_guards(function: Any) -> bool:
    is_users = not function.__module__.startswith(("gpengine", "numba"))
    return is_users or hasattr(function, "is_guarded")


def add_guards(pipeline: Any) -> Any:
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
