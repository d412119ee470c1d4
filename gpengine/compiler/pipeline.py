"""A numba pipeline that compiles kernels only for linking, which halves the compile time.

Left alone, numba optimises each kernel together with all that it calls, and makes machine code
for it. Only the entry's machine code ever runs. This leans on the internals of numba's pinned
version. A plug-in's kernels have their indexes checked, and the other checks in `guards/`.
"""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.errors import TypingError

from gpengine.compiler.checks import RECURSES
from gpengine.compiler.guards.lowering import add_guards, needs_guards

# Most of the engine's loops are over a node's two or three children, and unrolling slows them.
binding.set_option("gptui", "-unroll-runtime=false")

_being_compiled: list[tuple[Any, ...]] = []  # Numba compiles on one thread at a time.


class KernelCompiler(Compiler):  # type: ignore[misc]
    """Compiles a kernel without making its machine code, refuses recursion, and adds any guards."""

    def compile_extra(self, function: Any) -> Any:
        if (function, self.state.args) in _being_compiled:
            raise TypingError(RECURSES)
        _being_compiled.append((function, self.state.args))
        try:
            return self._compile_for_linking(function)
        finally:
            _being_compiled.pop()

    def _compile_for_linking(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self._is_guarded = needs_guards(function)
        if self._is_guarded:
            self.state.targetctx = self.state.targetctx.subtarget(enable_boundscheck=True)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__name__)
        # Numba finds a function's code by its Python entry point. Any unique built-in will do.
        result = super().compile_extra(function)._replace(entry_point=[].copy)
        result.target_context.insert_user_function(
            result.entry_point, result.fndesc, [result.library]
        )
        return result

    def define_pipelines(self) -> Any:
        pipelines = super().define_pipelines()
        return list(map(add_guards, pipelines)) if self._is_guarded else pipelines


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A code library that skips the final optimisation and the generation of machine code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
