"""Compiles a function for Python to call, or loads it from the cache. Importing this is slow."""

import gc
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.errors import NumbaError

from gpengine.compiler.cache import enable_cache
from gpengine.compiler.intrinsics import register_intrinsics
from gpengine.compiler.registration import register_new_kernels
from gpengine.compiler.sources import SOURCES_HASH

_OPTIONS = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}

_entries: dict[tuple[Any, ...], Any] = {}
_failures: dict[tuple[Any, ...], Exception] = {}
_entries_lock = Lock()


def compiled[Function: Callable[..., Any]](
    entry: Function, *arguments: Any, on_compile: Callable[[], None] = lambda: None
) -> Function:
    """Return `entry` compiled for these arguments' types, from the cache if possible.

    `on_compile` is called once if the code has to be compiled.
    """
    key = (entry, *_types_in(arguments))
    if key in _entries:  # Without waiting for another that is being compiled.
        return _entries[key]
    with _entries_lock:
        if key in _failures:
            raise _failures[key]
        if key not in _entries:
            register_intrinsics()
            register_new_kernels()
            signature = tuple(numba.typeof(argument) for argument in arguments)
            dispatcher = numba.njit(**_OPTIONS)(_named_copy(entry, signature))
            enable_cache(dispatcher, SOURCES_HASH)
            with (
                event.install_listener("numba:compile", _CompileListener(on_compile)),
                _without_garbage_collection(),
            ):
                try:
                    dispatcher.compile(signature)
                except NumbaError as error:
                    _failures[key] = error  # Or each member of a sweep would wait for it again.
                    raise
            dispatcher.disable_compile()
            _entries[key] = dispatcher
        return _entries[key]


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Numba makes millions of objects that live on, and searching them would slow it by a tenth."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _types_in(values: tuple[Any, ...]) -> Iterator[object]:
    """Yield a key that tells signatures apart as numba's types would, but is much quicker."""
    for value in values:
        yield (value.dtype, value.ndim) if isinstance(value, np.ndarray) else type(value)
        if isinstance(value, tuple):
            yield from _types_in(value)


def _named_copy(entry: Any, signature: tuple[Any, ...]) -> FunctionType:
    """Copy a function under a name that is unique to its signature and the engine's sources.

    Numba names machine code after its function, and two entry points must not share a name.
    """
    digest = hashlib.sha256(f"{SOURCES_HASH}{signature!r}".encode())
    copy = FunctionType(entry.__code__, entry.__globals__, entry.__name__)
    copy.__qualname__ = f"{entry.__name__}_{digest.hexdigest()[:16]}"
    return copy


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Calls back the first time that numba starts to compile."""

    def __init__(self, on_compile: Callable[[], None]) -> None:
        self._on_compile = on_compile
        self._has_notified = False

    def on_start(self, _: Any) -> None:
        if not self._has_notified:
            self._has_notified = True
            self._on_compile()

    def on_end(self, _: Any) -> None:
        pass
