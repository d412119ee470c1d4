"""How the engine is compiled. No other module sets a numba option.

A kernel is a function, or a method of a `@record`, that is inlined into one compiled entry.
The entry keeps no reference counts, which would cost nine tenths of its speed. So Python
allocates every buffer, and a kernel cannot return an array, use an array expression, copy a
slice, sort or call `.max()`.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.errors import NumbaError
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import overload_method, register_jitable

from gpengine.evolution.compile_cache import enable_cache
from gpengine.evolution.kernel_compiler import KernelCompiler

# Kernels inherit `_nrt` from the entry. Set here, it would let a counting caller corrupt the heap.
_KERNEL_OPTIONS = {
    "forceinline": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": KernelCompiler,
}
_ENTRY_OPTIONS = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}

# Taken now, since the files may be upgraded while this process goes on with what it imported.
_SOURCES = hashlib.sha256(
    b"".join(
        hashlib.sha256(source.read_bytes()).digest()
        for source in sorted(Path(__file__).parents[1].rglob("*.py"))
        if source.parent.name != "stats"
    )
).hexdigest()[:16]

_method_names: set[str] = set()
_entries: dict[tuple[Any, ...], Any] = {}
_failures: dict[tuple[Any, ...], Exception] = {}
_entries_lock = Lock()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Let compiled code call a function or a record's method."""
    if "." in function.__qualname__:
        _expose_method(function.__name__, function)
    else:
        register_jitable(**_KERNEL_OPTIONS)(function)
    return function


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """A long kernel with several callers, which is compiled once and not inlined."""
    register_jitable(**_KERNEL_OPTIONS | {"forceinline": False})(function)
    return function


def add_method(record: type, name: str, method: Callable[..., Any]) -> None:
    setattr(record, name, method)
    _expose_method(name, method)


def record[Record: type](named_tuple: Record) -> Record:
    """Mark a NamedTuple that is passed to compiled code."""
    # Numba tells named tuples apart by name, so two with one name would run each other's code.
    named_tuple.__name__ = f"{named_tuple.__module__}.{named_tuple.__name__}"
    return named_tuple


def compiled[Function: Callable[..., Any]](
    entry: Function, *arguments: Any, on_compile: Callable[[], None] = lambda: None
) -> Function:
    """The entry, compiled for these arguments' types or loaded from the cache."""
    key = (entry, *_types_in(arguments))
    if key in _entries:  # Without waiting for another that is being compiled.
        return _entries[key]
    with _entries_lock:
        if key in _failures:
            raise _failures[key]
        if key not in _entries:
            signature = tuple(numba.typeof(argument) for argument in arguments)
            dispatcher = numba.njit(**_ENTRY_OPTIONS)(_named_copy(entry, signature))
            enable_cache(dispatcher, _SOURCES)
            with event.install_listener("numba:compile", _CompileListener(on_compile)):
                try:
                    dispatcher.compile(signature)
                except NumbaError as error:
                    _failures[key] = error  # Or each member of a sweep would wait for it again.
                    raise
            dispatcher.disable_compile()
            _entries[key] = dispatcher
        return _entries[key]


def _expose_method(name: str, method: Callable[..., Any]) -> None:
    """One overload serves every record, so methods of one name take equally many arguments."""
    if name in _method_names:
        return
    _method_names.add(name)

    @wraps(method)
    def find_method(receiver: Any, *arguments: Any) -> Any:
        return getattr(receiver.instance_class, name, None)

    overload_method(numba.types.BaseNamedTuple, name, jit_options=_KERNEL_OPTIONS, strict=False)(
        find_method
    )


class _FieldsFirst(AttributeTemplate):  # type: ignore[misc]
    """Otherwise one record's method would hide another's field of the same name."""

    def generic_resolve(self, record: Any, name: str) -> Any:
        return record[record.fields.index(name)] if name in record.fields else None


for _kind in (numba.types.NamedTuple, numba.types.NamedUniTuple):
    infer_getattr(type(f"FieldsOf{_kind.__name__}", (_FieldsFirst,), {"key": _kind}))


def _types_in(values: tuple[Any, ...]) -> Iterator[object]:
    """They tell signatures apart as numba's types would, and are much quicker to find."""
    for value in values:
        yield (value.dtype, value.ndim) if isinstance(value, np.ndarray) else type(value)
        if isinstance(value, tuple):
            yield from _types_in(value)


def _named_copy(entry: Any, signature: tuple[Any, ...]) -> FunctionType:
    """Numba names machine code after its function, and two entries must not share a name."""
    digest = hashlib.sha256(f"{_SOURCES}{signature!r}".encode())
    copy = FunctionType(entry.__code__, entry.__globals__, entry.__name__)
    copy.__qualname__ = f"{entry.__name__}_{digest.hexdigest()[:16]}"
    return copy


class _CompileListener(event.Listener):  # type: ignore[misc]
    def __init__(self, on_compile: Callable[[], None]) -> None:
        self._on_compile = on_compile
        self._told = False

    def on_start(self, _: Any) -> None:
        if not self._told:
            self._told = True
            self._on_compile()

    def on_end(self, _: Any) -> None:
        pass
