"""Reads and writes the table of experiments.

Each row is kept twice, since no replay could restore one.
"""

from collections.abc import Iterable, Iterator, Mapping
from sqlite3 import Connection
from typing import Any, NamedTuple

from gpengine.attachment import Attachment
from gpengine.settings.experiment import AlreadyChecked, Experiment
from sessions.experiments.stored import StoredExperiment
from sessions.storage.checksums import read_row_copy, row_copy


class ExperimentRow(NamedTuple):
    """The columns of a row, in order. Damage from before there were checksums can be in any."""

    id: int
    name: str
    settings: str
    seed: int
    engine_version: int
    extended: int
    position: int
    note: str
    cancelled: int
    deleted: int
    failure: str
    maths: str
    language: str
    predates_checksums: int

    @classmethod
    def of(cls, stored: StoredExperiment, language: str) -> ExperimentRow:
        numbers = {column: int(getattr(stored, column)) for column in _NUMBERS}
        texts = {column: getattr(stored, column) for column in _TEXTS}
        columns: dict[str, Any] = numbers | texts | {"language": language}
        return cls(stored.key, stored.name, stored.settings.model_dump_json(), **columns)

    def parse(self, attachments: Mapping[str, Attachment]) -> StoredExperiment:
        """Return the experiment that the row holds. Raise ValueError if it makes no sense."""
        context = attachments if self.predates_checksums else AlreadyChecked(attachments)
        settings = Experiment.model_validate_json(self.settings, context=context)
        for column in ("id", *_NUMBERS):
            value = getattr(self, column)
            greatest = 1 if column in _FLAGS else 2**63 - 1
            if not (isinstance(value, int) and 0 <= value <= greatest):
                raise ValueError(f"{column} is damaged")
        state = {column: getattr(self, column) for column in _NUMBERS + _TEXTS}
        return StoredExperiment(self.id, settings, **state)


_FLAGS = ("extended", "cancelled", "predates_checksums")
_NUMBERS = ("seed", "engine_version", "position", "deleted", *_FLAGS)
_TEXTS = ("note", "failure", "maths")
_COLUMNS = (*ExperimentRow._fields, "copy")


def read_rows(connection: Connection, key: int | None = None) -> Iterator[ExperimentRow]:
    """All the rows, or the one with this key, each from its copy unless that is damaged."""
    condition = "" if key is None else f"WHERE id = {key:d}"
    for *columns, copy in connection.execute(f"SELECT * FROM experiment {condition}"):
        yield ExperimentRow(*read_row_copy(copy) or columns)


def damaged_rows(connection: Connection) -> dict[int, ExperimentRow]:
    """The sound version of each row whose two copies differ, by the key that it is stored under."""
    return {
        columns[0]: ExperimentRow(*sound or columns)
        for *columns, copy in connection.execute("SELECT * FROM experiment")
        if (sound := read_row_copy(copy)) != columns
    }


def write_rows(connection: Connection, rows: Iterable[ExperimentRow]) -> None:
    """Add each row or, if its key is there, update it."""
    updates = ", ".join(f"{column} = excluded.{column}" for column in _COLUMNS[1:])
    connection.executemany(
        f"INSERT INTO experiment VALUES ({', '.join('?' * len(_COLUMNS))})"
        f" ON CONFLICT (id) DO UPDATE SET {updates}",
        ((*row, row_copy(*row)) for row in rows),
    )
