"""Reading and writing the tables of schema.sql. Each method is one transaction."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import NamedTuple, TypeVar

import numpy as np
from pydantic import ValidationError

from gpengine.experiment import Experiment
from gpengine.records import OUTCOME, Records
from gpengine.settings import Settings, faults
from sessions.database import Database, SessionError
from sessions.details import PackedRuns, RunDetails, pack_language, unpack_details, unpack_history
from sessions.race import Race
from sessions.stored import StoredExperiment

Model = TypeVar("Model", bound=Settings)

_ID = "(SELECT id FROM experiment WHERE name = ?)"
_OUTCOME_COLUMNS = ", ".join(OUTCOME.names or ())


class Contents(NamedTuple):
    experiments: list[StoredExperiment]
    outcomes: dict[str, Records]
    races: dict[tuple[str, str], Race]


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def load(self) -> Contents:
        contents, names = Contents([], {}, {}), {}
        with self.database.transaction() as connection:
            for key, name, settings, seed, engine, extended in connection.execute(
                "SELECT id, name, settings, seed, engine_version, extended FROM experiment"
                " ORDER BY id"
            ):
                experiment = self._parse(Experiment, settings)
                contents.experiments.append(
                    StoredExperiment(experiment, seed, engine, extended > 0)
                )
                query = f"SELECT {_OUTCOME_COLUMNS} FROM outcome WHERE experiment = ?"
                contents.outcomes[name] = np.fromiter(connection.execute(query, [key]), OUTCOME)
                names[key] = name
            for baseline, candidate, settings in connection.execute("SELECT * FROM race"):
                contents.races[names[baseline], names[candidate]] = self._parse(Race, settings)
        return contents

    def details(self, name: str, run: int) -> RunDetails | None:
        with self.database.transaction() as connection, self._naming_damage(name):
            row = connection.execute(
                "SELECT history, program, language FROM detail JOIN experiment ON id = experiment"
                " WHERE name = ? AND run = ?",
                (name, run),
            ).fetchone()
            return unpack_details(*row) if row else None

    def histories(self, name: str, runs: range) -> list[Records]:
        with self.database.transaction() as connection, self._naming_damage(name):
            rows = connection.execute(
                f"SELECT history FROM detail WHERE experiment = {_ID} AND run BETWEEN ? AND ?",
                (name, runs[0], runs[-1]),
            )
            return [unpack_history(packed) for [packed] in rows]

    def put_experiments(self, experiments: Sequence[StoredExperiment]) -> None:
        """Add each or, if it is there, update all that may change: its runs, and `extended`."""
        with self.database.transaction(write=True) as connection:
            connection.executemany(
                "INSERT INTO experiment VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT (name)"
                " DO UPDATE SET settings = excluded.settings, extended = excluded.extended",
                (
                    (
                        stored.name,
                        stored.settings.model_dump_json(),
                        stored.seed,
                        stored.engine_version,
                        stored.extended,
                        pack_language(stored.settings.language),
                    )
                    for stored in experiments
                ),
            )

    def put_runs(self, batches: Sequence[PackedRuns]) -> None:
        marks = ", ?" * len(OUTCOME.names or ())
        with self.database.transaction(write=True) as connection:
            for name, outcomes, histories, programs in batches:
                [key] = connection.execute(f"SELECT {_ID}", [name]).fetchone()
                connection.executemany(
                    f"INSERT INTO outcome (experiment, {_OUTCOME_COLUMNS}) VALUES (?{marks})",
                    [(key, *outcome) for outcome in outcomes.tolist()],
                )
                connection.executemany(
                    "INSERT INTO detail VALUES (?, ?, ?, ?)",
                    zip(repeat(key), outcomes["run"].tolist(), histories, programs),
                )

    def put_race(self, names: tuple[str, str], race: Race) -> None:
        with self.database.transaction(write=True) as connection:
            row = (*names, race.model_dump_json())
            connection.execute(f"REPLACE INTO race VALUES ({_ID}, {_ID}, ?)", row)

    def _parse(self, model: type[Model], text: str) -> Model:
        try:
            return model.model_validate_json(text)
        except ValidationError as error:
            path, cause = self.database.path, faults(error)[0]
            raise SessionError(f"{path} has settings that cannot be read: {cause}") from None

    @contextmanager
    def _naming_damage(self, name: str) -> Iterator[None]:
        try:
            yield
        except zlib.error:
            raise SessionError(f'{self.database.path} is damaged in the runs of "{name}"') from None
