"""A disk cache of compiled entry points, which verifies checksums and removes old files.

Numba loads whatever bytes it finds, and damaged machine code crashes the process. Here each entry
point is one file that starts with its checksum. There is no index, and files are written
atomically, so processes can share the folder without a lock.
"""

import hashlib
import os
import pickle
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

MAX_BYTES = 256 * 2**20
MAX_IDLE_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def enable_cache(dispatcher: Any, sources: str) -> None:
    """Cache a dispatcher's code in numba's usual folder. `sources` is the engine's source hash."""
    with suppress(RuntimeError):  # No folder can be written, which costs only time.
        cache = FunctionCache(dispatcher.py_func)
        name = dispatcher.py_func.__qualname__
        cache._cache_file = CheckedFiles(Path(cache.cache_path), sources, name)
        dispatcher._cache = cache


class CheckedFiles:
    """Replaces numba's index and data files. A missing or damaged file is compiled again."""

    def __init__(self, folder: Path, sources: str, entry: str) -> None:
        self._folder = folder
        self._entry = entry
        self._prefix = f"gptui-{sources}-"

    def load(self, key: Any) -> Any:
        """The cached code, or None if its file is missing or fails its checksum."""
        path = self._path(key)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != _checksum(path, payload):
            return None
        with suppress(OSError):  # Many file systems do not update the access time.
            os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
        return pickle.loads(payload)

    def save(self, key: Any, code: Any) -> None:
        """Write the code atomically, after pruning to make room. A failure to write is ignored."""
        path, payload = self._path(key), dumps(code)
        temporary = path.with_suffix(f".{uuid4().hex}.tmp")
        with suppress(OSError):
            self._prune(free_bytes=MAX_BYTES - len(payload))
            try:
                temporary.write_bytes(_checksum(path, payload) + payload)
                temporary.replace(path)
            finally:
                temporary.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        """The file for numba's key, which holds the argument types, processor and bytecode."""
        digest = hashlib.sha256(repr((self._entry, key, numba.__version__, sys.version)).encode())
        return self._folder / f"{self._prefix}{digest.hexdigest()[:32]}.nbc"

    def _prune(self, free_bytes: int) -> None:
        """Delete all but the most recently used files of these sources that fit `free_bytes`."""
        files = {}
        # The second pattern is for the files that gptui 0.1.0 had numba write.
        for path in (*self._folder.glob("gptui-*"), *self._folder.glob("entry.do_runs_*")):
            with suppress(FileNotFoundError):  # Another process may be pruning too.
                files[path] = path.stat()
        for path in sorted(files, key=lambda file: files[file].st_atime, reverse=True):
            is_recent = time.time() - files[path].st_atime < MAX_IDLE_SECONDS
            if (
                path.name.startswith(self._prefix)
                and is_recent
                and files[path].st_size <= free_bytes
            ):
                free_bytes -= files[path].st_size
            else:
                with suppress(OSError):
                    path.unlink()


def _checksum(path: Path, payload: bytes) -> bytes:
    """Hash a file's payload and name, so that one entry's code is never taken for another's."""
    return hashlib.sha256(path.name.encode() + payload).digest()
