"""Registers the kernels with numba, and lets compiled code call a record's own methods."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, register_jitable

from gpengine.compiler.kernel import KERNELS
from gpengine.compiler.pipeline import KernelCompiler

# Kernels inherit `_nrt` from the entry. Set here, it would let a counting caller corrupt the heap.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": KernelCompiler}

_method_templates: dict[Callable[..., Any], type] = {}


def register_new_kernels() -> None:
    """Register each kernel that has been marked since the last call."""
    for function, is_inlined in KERNELS.copy().items():
        if function not in _method_templates:
            register_jitable(forceinline=is_inlined, **_OPTIONS)(function)
            _method_templates[function] = _as_method(function)


def _as_method(function: Callable[..., Any]) -> type:
    """A template that makes `record.method(...)` a call of the function with the record first."""

    class Method(AbstractTemplate):  # type: ignore[misc]
        key = (function, "method")

        def generic(self, arguments: Any, keywords: Any) -> Any:
            callee = self.context.resolve_value_type(function)
            return callee.get_call_type(self.context, (self.this, *arguments), keywords).as_method()

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = context.typing_context.resolve_value_type(function)
        plain = callee.get_call_type(context.typing_context, signature.args, {})
        return context.get_function(callee, plain)(builder, arguments)

    lower_builtin(Method.key, types.VarArg(types.Any))(call)
    return Method


class _RecordMembers(AttributeTemplate):  # type: ignore[misc]
    """Finds a method on the record's own class, so that records may use the same names freely."""

    def generic_resolve(self, record: Any, name: str) -> Any:
        if name in record.fields:
            return record[record.fields.index(name)]
        method = getattr(record.instance_class, name, None)
        if callable(method) and method in _method_templates:
            return types.BoundFunction(_method_templates[method], record)
        return None


for _kind in (types.NamedTuple, types.NamedUniTuple):
    infer_getattr(type(f"MembersOf{_kind.__name__}", (_RecordMembers,), {"key": _kind}))
