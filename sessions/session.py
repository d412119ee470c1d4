"""A session: experiments and their finished runs, kept in one file."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Self, TypeVar

import numpy as np
from pydantic import ValidationError

from gpengine import limits
from gpengine.errors import InputError
from gpengine.experiment import DEFAULT_SEED, Experiment
from gpengine.records import ENGINE_VERSION, OUTCOME, Records
from gpengine.settings import Settings, faults
from gpengine.stats import Outcomes
from gpengine.stats.analysis import Cost
from sessions.admission import check_additions, check_engine
from sessions.database import Database, SessionError
from sessions.details import PackedRuns, RunDetails, pack_language, unpack_details, unpack_history
from sessions.race import Race
from sessions.run_table import RunTable
from sessions.stored import Experiments, StoredExperiment

HISTORIES_AT_ONCE = 200

Model = TypeVar("Model", bound=Settings)
_OUTCOME_COLUMNS = OUTCOME.names or ()


class Session:
    """Open one with `read`, `write` or `in_memory`, and close it by leaving a `with` block.

    `experiments` is replaced, never altered, and only with what has been saved.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._mutex = RLock()
        self._ids: dict[str, int] = {}
        self._tables: dict[str, RunTable] = {}
        self.experiments = Experiments()
        try:
            self._load()
        except BaseException:
            database.close()
            raise

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """What has been saved so far, even while another process is running it."""
        return cls(Database(Path(path), write=False))

    @classmethod
    def write(cls, path: str | PathLike[str]) -> Self:
        """Open as the one writer, creating the file if need be."""
        return cls(Database(Path(path), write=True))

    @classmethod
    def in_memory(cls) -> Self:
        return cls(Database(None, write=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def path(self) -> Path | None:
        return self._database.path

    def require_writable(self) -> None:
        self._database.require_writable()

    def outcomes(self, name: str, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        return self.experiments[name].outcomes(cost)

    def details(self, name: str, run: int) -> RunDetails:
        """The history and the best program of a run. Runs are numbered from 1."""
        with self._database.transaction() as connection:
            row = connection.execute(
                "SELECT history, program, language FROM detail JOIN experiment ON id = experiment"
                " WHERE id = ? AND run = ?",
                (self._ids[self.experiments[name].name], int(run)),
            ).fetchone()
        if row is None:
            raise InputError(f'experiment "{name}" has no finished run {run}')
        with self._naming_damage(name):
            return unpack_details(*row)

    def histories(self, stored: StoredExperiment) -> Iterator[Records]:
        """Those of the runs that count. They are read a few at a time, so the writer can go on."""
        for first in range(1, len(stored.runs) + 1, HISTORIES_AT_ONCE):
            last = min(first + HISTORIES_AT_ONCE - 1, len(stored.runs))
            with self._database.transaction() as connection:
                rows = connection.execute(
                    "SELECT history FROM detail WHERE experiment = ? AND run BETWEEN ? AND ?",
                    (self._ids[stored.name], first, last),
                ).fetchall()
            with self._naming_damage(stored.name):
                yield from (unpack_history(packed) for [packed] in rows)

    def missing_runs(self, name: str) -> list[range]:
        with self._mutex:
            return self._tables[name].missing(self.experiments[name].settings.runs)

    def add(self, experiments: Iterable[Experiment], seed: int = DEFAULT_SEED) -> None:
        """Add the experiments that are new, and extend those that ask for more runs.

        If any is refused, none is added.
        """
        additions = list(experiments)
        with self._mutex:
            check_additions(self.experiments, additions, seed)
            changes = []
            for experiment in additions:
                if (stored := self.experiments.get(experiment.name)) is None:
                    changes.append(_new(experiment, seed))
                elif experiment.runs > stored.settings.runs:
                    changes.append(_extended(stored, experiment.runs))
            self._save_experiments(changes)

    def add_runs(self, names: Iterable[str], more: int) -> None:
        with self._mutex:
            self.extend({name: self.experiments[name].settings.runs + more for name in names})

    def extend(self, runs: Mapping[str, int]) -> None:
        """Raise each named experiment to so many runs."""
        with self._mutex:
            for name, total in runs.items():
                check_engine(stored := self.experiments[name])
                if not stored.settings.runs < total <= limits.RUNS:
                    room = limits.RUNS - stored.settings.runs
                    raise InputError(f'"{name}" can take 1 to {room:,} more runs')
            self._save_experiments([_extended(self.experiments[name], runs[name]) for name in runs])

    def set_race(self, baseline: str, candidate: str, race: Race) -> None:
        """Have the runner add runs to a pair until it is decided."""
        with self._mutex:
            pair = self.experiments.pair(baseline, candidate)
            for stored in pair:
                check_engine(stored)
            with self._database.transaction(write=True) as connection:
                row = (*(self._ids[stored.name] for stored in pair), race.model_dump_json())
                connection.execute("REPLACE INTO race VALUES (?, ?, ?)", row)
            self._publish([], {(pair[0].name, pair[1].name): race})

    def save_runs(self, batches: Sequence[PackedRuns]) -> None:
        marks = ", ?" * len(_OUTCOME_COLUMNS)
        with self._mutex:
            with self._database.transaction(write=True) as connection:
                for name, outcomes, histories, programs in batches:
                    key = self._ids[name]
                    connection.executemany(
                        f"INSERT INTO outcome (experiment, {', '.join(_OUTCOME_COLUMNS)})"
                        f" VALUES (?{marks})",
                        [(key, *outcome) for outcome in outcomes.tolist()],
                    )
                    connection.executemany(
                        "INSERT INTO detail VALUES (?, ?, ?, ?)",
                        zip(repeat(key), outcomes["run"].tolist(), histories, programs),
                    )
            for batch in batches:
                self._tables[batch.experiment].enter(batch.outcomes)
            self._publish(self.experiments[batch.experiment] for batch in batches)

    def save_as(self, path: str | PathLike[str]) -> None:
        """Copy the session to a new file, and go on there."""
        with self._mutex:
            original, self._database = self._database, self._database.copy_to(Path(path))
            original.close()

    def _save_experiments(self, changes: Sequence[StoredExperiment]) -> None:
        with self._database.transaction(write=True) as connection:
            ids = {stored.name: self._put_experiment(connection, stored) for stored in changes}
        self._ids |= ids
        self._publish(changes)

    def _put_experiment(self, connection: sqlite3.Connection, stored: StoredExperiment) -> int:
        settings = stored.settings.model_dump_json()
        if key := self._ids.get(stored.name):
            connection.execute(
                "UPDATE experiment SET settings = ?, extended = ? WHERE id = ?",
                (settings, stored.extended, key),
            )
            return key
        language = pack_language(stored.settings.language)
        row = (stored.name, settings, stored.seed, stored.engine_version, stored.extended, language)
        cursor = connection.execute("INSERT INTO experiment VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
        return cursor.lastrowid or 0

    def _load(self) -> None:
        loaded = []
        with self._database.transaction() as connection:
            for key, text, seed, engine, extended in connection.execute(
                "SELECT id, settings, seed, engine_version, extended FROM experiment ORDER BY id"
            ):
                settings, table = self._parse(Experiment, text), RunTable()
                rows = connection.execute(
                    f"SELECT {', '.join(_OUTCOME_COLUMNS)} FROM outcome WHERE experiment = ?", [key]
                )
                table.enter(np.fromiter(rows, OUTCOME))
                self._ids[settings.name], self._tables[settings.name] = key, table
                loaded.append(StoredExperiment(settings, seed, engine, bool(extended)))
            names = {key: name for name, key in self._ids.items()}
            races = {
                (names[baseline], names[candidate]): self._parse(Race, text)
                for baseline, candidate, text in connection.execute("SELECT * FROM race")
            }
        self._publish(loaded, races)

    @contextmanager
    def _naming_damage(self, name: str) -> Iterator[None]:
        try:
            yield
        except zlib.error:
            raise SessionError(f'{self.path} is damaged in the runs of "{name}"') from None

    def _parse(self, model: type[Model], text: str) -> Model:
        try:
            return model.model_validate_json(text)
        except ValidationError as error:
            cause = faults(error)[0]
            raise SessionError(f"{self.path} has settings that cannot be read: {cause}") from None

    def _publish(
        self, changes: Iterable[StoredExperiment], races: dict[tuple[str, str], Race] | None = None
    ) -> None:
        experiments = Experiments(self.experiments)
        experiments.races = {**self.experiments.races, **(races or {})}
        for stored in changes:
            table = self._tables.setdefault(stored.name, RunTable())
            experiments[stored.name] = replace(stored, runs=table.counted(), saved=table.saved)
        self.experiments = experiments


def _new(experiment: Experiment, study_seed: int) -> StoredExperiment:
    return StoredExperiment(experiment, experiment.seed(study_seed), ENGINE_VERSION, extended=False)


def _extended(stored: StoredExperiment, runs: int) -> StoredExperiment:
    settings = stored.settings.model_copy(update={"runs": runs})
    return replace(stored, settings=settings, extended=stored.saved > 0)
