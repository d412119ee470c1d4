"""The numbered steps that make a session's tables. Step N takes a file from format N - 1 to N.

A released step must never change. A new session goes through all of them.
"""

import sqlite3
from importlib.resources import files

APPLICATION_ID = int.from_bytes(b"GPTU")
_STEPS = {
    int(each.name.partition("_")[0]): each
    for each in files(__name__).iterdir()
    if each.name.endswith(".sql")
}
FORMAT_VERSION = max(_STEPS)


def migrate(connection: sqlite3.Connection, version: int, target: int = FORMAT_VERSION) -> None:
    """Take a database from one format to a later one, in one transaction."""
    steps = [_STEPS[each].read_text(encoding="utf-8") for each in range(version + 1, target + 1)]
    with connection:
        connection.executescript(
            f"""BEGIN IMMEDIATE;
            PRAGMA application_id = {APPLICATION_ID};
            {"".join(steps)}
            PRAGMA user_version = {target};
            COMMIT;"""
        )
