"""Reading and writing the tables of schema.sql. Each method is one transaction, or part of one."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np
from pydantic import ValidationError

from gpengine.attachment import Attachment
from gpengine.experiment import Experiment
from gpengine.plugins.declaration import Declaration
from gpengine.problems.dataset import Dataset
from gpengine.records import OUTCOME, Records
from gpengine.settings import Settings, faults
from sessions.analysis.race import Race
from sessions.storage.database import Database, SessionError
from sessions.storage.details import (
    PackedRuns,
    RunDetails,
    pack_language,
    unpack_details,
    unpack_history,
)
from sessions.stored import StoredExperiment

_OUTCOME_COLUMNS = ", ".join(OUTCOME.names or ())
_ATTACHMENTS = {each.__name__: each for each in (Dataset, Declaration)}
_STATE: tuple[str, ...] = (
    "seed",
    "engine_version",
    "extended",
    "position",
    "note",
    "cancelled",
    "deleted",
)
_STATE += ("failure", "maths")

Races = dict[tuple[int, int], Race]  # By the keys of the baseline and the candidate.


class Contents(NamedTuple):
    experiments: list[StoredExperiment]
    outcomes: dict[int, Records]
    races: Races


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._rows_seen: dict[int, list[object]] = {}
        self._attachments: dict[str, Attachment] = {}

    def load(self, counted: Callable[[int], int]) -> Contents:
        """The experiments that have changed, and the runs of each past so many."""
        contents, seen = Contents([], {}, {}), {}
        with self.database.transaction() as connection:
            self._load_attachments(connection)
            for key, *row in connection.execute(
                f"SELECT id, settings, {', '.join(_STATE)} FROM experiment"
            ):
                if self._rows_seen.get(key) != row:
                    seen[key], experiment = row, self._parse(Experiment, row[0], self._attachments)
                    contents.experiments.append(StoredExperiment(key, experiment, *row[1:]))
                query = f"SELECT {_OUTCOME_COLUMNS} FROM outcome WHERE experiment = ? AND run > ?"
                if len(
                    rows := np.fromiter(connection.execute(query, (key, counted(key))), OUTCOME)
                ):
                    contents.outcomes[key] = rows
            for baseline, candidate, settings in connection.execute("SELECT * FROM race"):
                contents.races[baseline, candidate] = self._parse(Race, settings)
        self._rows_seen |= seen
        return contents

    def packed(self, stored: StoredExperiment, outcomes: Records) -> PackedRuns:
        """These runs, as they are stored."""
        query = "SELECT history, program FROM detail WHERE experiment = ? AND run = ?"
        with self.database.transaction() as connection:
            rows = [
                connection.execute(query, (stored.key, it)).fetchone()
                for it in outcomes["run"].tolist()
            ]
        return PackedRuns(stored.name, outcomes, [it[0] for it in rows], [it[1] for it in rows])

    def details(self, stored: StoredExperiment, run: int) -> RunDetails | None:
        with (
            self.database.transaction() as connection,
            self._naming_damage(f'the runs of "{stored.name}"'),
        ):
            row = connection.execute(
                "SELECT history, program, language FROM detail JOIN experiment ON id = experiment"
                " WHERE id = ? AND run = ?",
                (stored.key, run),
            ).fetchone()
            return unpack_details(*row) if row else None

    def histories(self, stored: StoredExperiment, runs: range) -> list[Records]:
        with (
            self.database.transaction() as connection,
            self._naming_damage(f'the runs of "{stored.name}"'),
        ):
            rows = connection.execute(
                "SELECT history FROM detail WHERE experiment = ? AND run BETWEEN ? AND ?",
                (stored.key, runs[0], runs[-1]),
            )
            return [unpack_history(packed) for [packed] in rows]

    def put_experiments(self, experiments: Sequence[StoredExperiment]) -> None:
        """Add each or, if it is there, update it. Saved programs keep their language."""
        self._rows_seen.clear()
        changing = ("name", "settings", *_STATE)
        with self.database.transaction(write=True) as connection:
            for each in {it for stored in experiments for it in stored.settings.attachments}:
                _put_attachment(connection, each)
            connection.executemany(
                f"INSERT INTO experiment (id, language, {', '.join(changing)})"
                f" VALUES (?, ?{', ?' * len(changing)}) ON CONFLICT (id) DO UPDATE SET "
                + ", ".join(f"{column} = excluded.{column}" for column in changing)
                + ", language = iif(EXISTS (SELECT 1 FROM outcome WHERE experiment = id),"
                " language, excluded.language)",
                (
                    (
                        stored.key,
                        pack_language(stored.settings.language),
                        stored.name,
                        stored.settings.model_dump_json(),
                        *(getattr(stored, column) for column in _STATE),
                    )
                    for stored in experiments
                ),
            )

    def put_runs(self, batches: Iterable[tuple[int, PackedRuns]]) -> None:
        marks = ", ?" * len(OUTCOME.names or ())
        with self.database.transaction(write=True) as connection:
            for key, (_, outcomes, histories, programs) in batches:
                connection.executemany(
                    f"INSERT INTO outcome (experiment, {_OUTCOME_COLUMNS}) VALUES (?{marks})",
                    [(key, *outcome) for outcome in outcomes.tolist()],
                )
                connection.executemany(
                    "INSERT INTO detail VALUES (?, ?, ?, ?)",
                    zip(repeat(key), outcomes["run"].tolist(), histories, programs),
                )

    def labels(self, stored: StoredExperiment) -> dict[str, int]:
        with self.database.transaction() as connection:
            query = "SELECT label, run FROM label WHERE experiment = ?"
            return dict(connection.execute(query, [stored.key]))

    def put_labels(self, key: int, labels: Mapping[str, int]) -> None:
        with self.database.transaction(write=True) as connection:
            rows = ((key, label, run) for label, run in labels.items())
            connection.executemany("INSERT INTO label VALUES (?, ?, ?)", rows)

    def put_race(self, keys: tuple[int, int], race: Race) -> None:
        with self.database.transaction(write=True) as connection:
            connection.execute(
                "REPLACE INTO race VALUES (?, ?, ?)", (*keys, race.model_dump_json())
            )

    def _load_attachments(self, connection: Connection) -> None:
        digests = {digest for [digest] in connection.execute("SELECT digest FROM attachment")}
        for digest in digests - self._attachments.keys():
            query = "SELECT type, facts, body, origin FROM attachment WHERE digest = ?"
            kind, facts, body, origin = connection.execute(query, [digest]).fetchone()
            with self._naming_damage("its data"):
                parts = json.loads(facts), zlib.decompress(body), json.loads(origin)
            self._attachments[digest] = _ATTACHMENTS[kind](*parts)

    def _parse[Model: Settings](
        self, model: type[Model], text: str, context: object = None
    ) -> Model:
        try:
            return model.model_validate_json(text, context=context)
        except ValidationError as error:
            path, cause = self.database.path, faults(error)[0]
            raise SessionError(f"{path} has settings that cannot be read: {cause}") from None

    @contextmanager
    def _naming_damage(self, part: str) -> Iterator[None]:
        try:
            yield
        except zlib.error, ValueError:
            raise SessionError(f"{self.database.path} is damaged in {part}") from None


def _put_attachment(connection: Connection, it: Attachment) -> None:
    if not connection.execute("SELECT 1 FROM attachment WHERE digest = ?", [it.digest]).fetchone():
        texts = it.digest, type(it).__name__, json.dumps(it.facts), json.dumps(it.origin)
        body = zlib.compress(it.body, level=1)
        connection.execute("INSERT INTO attachment VALUES (?, ?, ?, ?, ?)", (*texts, body))
