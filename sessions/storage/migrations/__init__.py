"""Creates and upgrades a session's tables. Step N takes a file from format N - 1 to N.

A released step must never change. A new session goes through all of them.
"""

import sqlite3
from importlib.resources import files

APPLICATION_ID = int.from_bytes(b"GPTU")
_STEPS = {
    int(file.name.partition("_")[0]): file
    for file in files(__name__).iterdir()
    if file.name.endswith(".sql")
}
FORMAT_VERSION = max(_STEPS)


def migrate(connection: sqlite3.Connection, version: int, target: int = FORMAT_VERSION) -> None:
    """Take a database from one format to a later one, in one transaction."""
    steps = [_STEPS[step].read_text(encoding="utf-8") for step in range(version + 1, target + 1)]
    with connection:
        connection.executescript(
            f"""BEGIN IMMEDIATE;
            PRAGMA application_id = {APPLICATION_ID};
            {"".join(steps)}
            PRAGMA user_version = {target};
            COMMIT;"""
        )
