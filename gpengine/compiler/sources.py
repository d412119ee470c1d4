"""A hash of the engine's source files, which compiled code is cached under."""

import hashlib
from pathlib import Path

_FILES = sorted(Path(__file__).parents[1].rglob("*.py"))

# Taken on import, since the files may be upgraded while this process goes on with the old ones.
SOURCES_HASH = hashlib.sha256(
    b"".join(hashlib.sha256(it.read_bytes()).digest() for it in _FILES if it.parent.name != "stats")
).hexdigest()[:16]
