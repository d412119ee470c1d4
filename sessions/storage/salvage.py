"""Copies what can still be read of a database whose structure is damaged."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from sessions.storage.database import DamagedError, Database

Row = tuple[Any, ...]

_KEYS = {
    "experiment": ["id"],
    "attachment": ["rowid"],
    "outcome": ["experiment", "run"],
    "detail": ["rowid"],
    "label": ["experiment", "label"],
    "race": ["rowid"],
    "tuning": ["rowid"],
}


def salvage(damaged: Database, empty: Database) -> None:
    """Copy every readable row into a new database of the same format."""
    with empty.transaction(write=True, as_stored=True) as connection:

        def insert(table: str, rows: Iterable[Row]) -> None:
            for row in rows:
                marks = ", ".join("?" * len(row))
                # A row that does not fit its table is damaged, and the checks will miss it.
                with suppress(DamagedError), empty.transaction(as_stored=True):
                    connection.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)

        # A scan stops at a damaged page, so each table is read from both ends.
        for table, key in _KEYS.items():
            for direction in ("ASC", "DESC"):
                order = ", ".join(f"{column} {direction}" for column in key)
                insert(table, _readable(damaged, f"SELECT * FROM {table} ORDER BY {order}"))
        # What lies between two damaged pages can still be found by its key.
        for table, other in (("outcome", "detail"), ("detail", "outcome")):
            keys = "SELECT experiment, run FROM"
            for lost in connection.execute(f"{keys} {other} EXCEPT {keys} {table}").fetchall():
                query = f"SELECT * FROM {table} WHERE experiment = ? AND run = ?"
                insert(table, _readable(damaged, query, lost))


def _readable(database: Database, query: str, parameters: Row = ()) -> Iterator[Row]:
    with suppress(DamagedError), database.transaction(as_stored=True) as connection:
        yield from connection.execute(query, parameters)
