"""Defines the SQL functions with which a session's rows are checksummed and packed.

They are part of the file format, so what they return must never change.
"""

import json
import sqlite3
import struct
import zlib
from collections.abc import Iterable
from math import isnan, nan
from typing import Any

import numpy as np

from gpengine.records import MEASURES, Array

_OUTCOME = struct.Struct("<5qdqd2qd")


def register_functions(connection: sqlite3.Connection) -> None:
    for function in (as_text, checksum, outcome_checksum, row_copy, pack_measures):
        connection.create_function(function.__name__, -1, function, deterministic=True)


def as_text(value: bytes) -> str:
    """Decode text that may be damaged, which SQLite can pass to a function only as bytes."""
    return value.decode(errors="replace")


def checksum(*values: object) -> int:
    return zlib.crc32(ascii(values).encode())


def outcome_checksum(*columns: Any) -> int | None:
    """Return a quicker checksum, for the table with the most rows, or None for a malformed row."""
    *counts, adjusted, goal_only, fitness, hits, size, seconds, measures = columns
    try:
        # SQLite keeps no NaN, and no sign on a zero.
        fitness = nan if fitness is None or isnan(fitness) else fitness + 0.0
        packed = _OUTCOME.pack(*counts, adjusted, goal_only, fitness, hits, size, seconds)
        return zlib.crc32(packed + (measures or b""))
    except struct.error, TypeError:
        return None


def row_copy(*values: object) -> bytes | None:
    """Return a compressed backup of a row's values."""
    try:
        return zlib.compress(json.dumps(values).encode())
    except TypeError:
        return None


def read_row_copy(copy: Any) -> list[Any] | None:
    """Return the values that were given to `row_copy`, or None if its result has been damaged."""
    try:
        return json.loads(zlib.decompress(copy))
    except zlib.error, TypeError, ValueError:
        return None


def pack_measures(*values: float | None) -> bytes | None:
    """Pack a run's optional measures as doubles, or return None if none is known."""
    numbers = [value if isinstance(value, float) else nan for value in values]
    return None if all(map(isnan, numbers)) else struct.pack(f"<{len(numbers)}d", *numbers)


def unpack_measures(packed: Iterable[bytes | None]) -> Array:
    """Return a row of `MEASURES` for each run. One that was added since it was saved is NaN."""
    unknown = np.full(len(MEASURES), nan, "<f8").tobytes()
    rows = (each + unknown[len(each) :] if each else unknown for each in packed)
    return np.frombuffer(b"".join(rows), "<f8").reshape(-1, len(MEASURES))
