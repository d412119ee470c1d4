"""A hash of the engine's source files, which is part of the compile cache's key."""

import hashlib
from pathlib import Path

_FILES = sorted(
    file for file in Path(__file__).parents[1].rglob("*.py") if file.parent.name != "stats"
)

# Taken on import, since the files may be upgraded while this process goes on with the old ones.
SOURCES_HASH = hashlib.sha256(
    b"".join(hashlib.sha256(file.read_bytes()).digest() for file in _FILES)
).hexdigest()[:16]
