"""Reads and writes a session's contents. Each method is one transaction, or part of one."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import batched
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from gpengine.attachment import Attachment
from gpengine.records import ENGINE_VERSION, Array
from gpengine.schema.settings import faults
from sessions.experiments.race import Race
from sessions.experiments.stored import StoredExperiment
from sessions.experiments.tuning import TuningState
from sessions.storage.checksums import checksum
from sessions.storage.database import DamagedError, Database
from sessions.storage.packing import (
    FrontProgram,
    PackedRuns,
    RunDetails,
    StoredLanguage,
    StoredRun,
    pack_language,
    unpack_front,
    unpack_history,
    unpack_program,
)
from sessions.storage.tables import attachments, runs
from sessions.storage.tables.experiments import ExperimentRow, damaged_rows, read_rows, write_rows
from sessions.storage.tables.runs import PackedDetails

RUNS_AT_ONCE = 200


Races = dict[tuple[int, int], Race]  # By the keys of the baseline and the candidate.


@dataclass
class Damage:
    """What could not be loaded. Each message follows the name of the file."""

    parts: list[str] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)


class Contents(NamedTuple):
    """What `Store.load` found. The outcomes are by experiment key."""

    experiments: list[StoredExperiment]
    outcomes: dict[int, Array]
    races: Races
    tunings: dict[str, TuningState]
    damage: Damage


class Store:
    """The queries on one session's database. Attachments and parsed settings are cached."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._seen: dict[int, tuple[ExperimentRow, StoredExperiment]] = {}
        self._attachments: dict[str, Attachment] = {}

    def load(self, counted: Callable[[int], int]) -> Contents:
        """Read the experiments that have changed, and the outcomes that are new.

        Given an experiment's key, `counted` returns how many of its first runs are already loaded.
        """
        damage = Damage()
        contents = Contents([], {}, {}, {}, damage)
        seen = {}
        with self.database.transaction() as connection:
            self._load_attachments(connection, damage)
            for row in read_rows(connection):
                earlier, stored = self._seen.get(row.id, (None, None))
                if stored is None or earlier != row:
                    try:
                        stored = row.parse(self._attachments)
                    except ValueError as error:
                        damage.parts.append(_unreadable(f'"{row.name}"', error))
                        continue
                    contents.experiments.append(stored)
                seen[row.id] = row, stored
            for key, (_, stored) in seen.items():
                outcomes, is_whole = runs.read_outcomes_after(connection, stored, counted(key))
                if len(outcomes):
                    contents.outcomes[key] = outcomes
                if not is_whole:
                    damage.outcomes.append(_damaged_runs(stored))
            contents.races.update(_read_races(connection, seen, damage))
            contents.tunings.update(_read_tunings(connection, damage))
        self._seen = seen
        return contents

    def run_numbers(self, stored: StoredExperiment) -> list[int]:
        """The planned runs of which any part is stored, or should be."""
        if stored.is_imported:
            return list(range(1, stored.settings.runs + 1))
        with self.database.transaction() as connection:
            return runs.run_numbers(connection, stored)

    def runs(self, stored: StoredExperiment, numbers: Iterable[int]) -> Iterator[StoredRun]:
        """Decode these runs as far as damage allows, a few at a time so the writer can go on."""
        for batch in batched(map(int, numbers), RUNS_AT_ONCE, strict=False):
            with self.database.transaction() as connection:
                outcomes = runs.read_outcomes(connection, stored, runs.among(batch))
                details = runs.read_details(connection, stored, batch)
            by_number = {int(outcome["run"]): outcome for outcome in outcomes}
            for number, packed in zip(batch, details, strict=True):
                outcome = by_number.get(number)
                history = _history_of(stored, outcome, packed)
                front = unpack_front(packed.front, stored.settings.keeps_front)
                yield StoredRun(number, outcome, history, unpack_program(packed.program), front)

    def packed(self, stored: StoredExperiment, outcomes: Array) -> PackedRuns:
        """Return the runs that have these outcomes, packed as they are stored."""
        with self.database.transaction() as connection:
            details = runs.read_details(connection, stored, outcomes["run"].tolist())
        return PackedRuns(stored.name, outcomes, *map(list, zip(*details, strict=True)))

    def details(self, stored: StoredExperiment, run: int) -> RunDetails | None:
        """Return a run's history and best program, or None if the run has not been saved."""
        if not 1 <= run <= stored.settings.runs:
            return None
        [(_, outcome, history, codes, front)] = self.runs(stored, [run])
        if outcome is None:
            return None
        language = self.language(stored)
        if language and codes is not None and history is not None and front is not None:
            with suppress(ValueError):
                programs = [
                    FrontProgram(size, fitness, test_error, language.decode(np.array(member)))
                    for size, fitness, test_error, member in front
                ]
                return RunDetails(history, language.decode(codes), programs)
        raise self.damaged(_damaged_runs(stored))

    def histories(self, stored: StoredExperiment, numbers: range) -> list[Array]:
        with self.database.transaction() as connection:
            details = runs.read_details(connection, stored, numbers)
        histories = []
        for number, packed in zip(numbers, details, strict=True):
            history = _history_of(stored, stored.runs[number - 1], packed)
            if history is None:
                raise self.damaged(_damaged_runs(stored))
            histories.append(history)
        return histories

    def language(self, stored: StoredExperiment) -> StoredLanguage | None:
        """The language that was saved with the experiment's programs, unless it is unreadable."""
        row = self.row_of(stored)
        with suppress(ValidationError):
            return StoredLanguage.model_validate_json(row.language) if row else None
        return None

    def row_of(self, stored: StoredExperiment) -> ExperimentRow | None:
        with self.database.transaction() as connection:
            return next(read_rows(connection, stored.key), None)

    def damaged(self, fault: str) -> DamagedError:
        """Return the error to raise for this damage, with advice on repairing it."""
        path = self.database.path
        return DamagedError(f"{path} {fault}; run `gptui verify --repair` on it")

    def damaged_experiments(self) -> list[str]:
        """Name the experiments with damage in one of the two copies of their settings."""
        with self.database.transaction() as connection:
            return [row.name for row in damaged_rows(connection).values()]

    def restore_experiments(self) -> None:
        """Rewrite each damaged experiment's row from its sound copy."""
        with self.database.transaction(write=True) as connection:
            rows = damaged_rows(connection)
            connection.executemany("DELETE FROM experiment WHERE id = ?", zip(rows))
            write_rows(connection, rows.values())

    def count_orphan_rows(self) -> int:
        """Count the rows that belong to no known run or experiment."""
        with self.database.transaction() as connection:
            return runs.count_orphan_rows(connection)

    def delete_orphan_rows(self) -> int:
        with self.database.transaction(write=True) as connection:
            return runs.delete_orphan_rows(connection)

    def restore_primitive_set(self, stored: StoredExperiment) -> bool:
        """Rebuild the list of primitives from the settings. Return whether that was possible."""
        if not language_follows_from_settings(stored):
            return False
        with self.database.transaction(write=True) as connection:
            write_rows(
                connection, [ExperimentRow.of(stored, pack_language(stored.settings.language))]
            )
        return True

    def restore_attachments(self, sound: Iterable[Attachment]) -> int:
        """Replace the attachments that could not be loaded with these copies, and count them."""
        with self.database.transaction(write=True) as connection:
            damaged = attachments.stored_digests(connection) - self._attachments.keys()
            copies = {attachment for attachment in sound if attachment.digest in damaged}
            for attachment in copies:
                connection.execute("DELETE FROM attachment WHERE digest = ?", [attachment.digest])
                attachments.write_attachment(connection, attachment)
        return len(copies)

    def put_experiments(self, experiments: Sequence[StoredExperiment]) -> None:
        """Add or update each experiment. Saved programs keep their language."""
        self._seen.clear()
        with self.database.transaction(write=True) as connection:
            used = {file for stored in experiments for file in stored.settings.attachments}
            for attachment in used:
                attachments.write_attachment(connection, attachment)
            rows = []
            for stored in experiments:
                earlier = self.row_of(stored) if stored.saved else None
                language = earlier.language if earlier else pack_language(stored.settings.language)
                rows.append(ExperimentRow.of(stored, language))
            write_rows(connection, rows)

    def put_runs(self, batches: Iterable[tuple[int, PackedRuns]], replacing: bool = False) -> None:
        """Save batches of runs, each given with its experiment's key."""
        with self.database.transaction(write=True) as connection:
            for key, batch in batches:
                runs.write_runs(connection, key, batch, replacing)

    def labels(self, stored: StoredExperiment) -> dict[str, int]:
        """Return an imported experiment's run numbers, by the runs' labels in their files."""
        with self.database.transaction() as connection:
            query = "SELECT label, run, checksum FROM label WHERE experiment = ?"
            rows = connection.execute(query, [stored.key]).fetchall()
        numbers = range(1, stored.settings.runs + 1)
        for label, run, expected in rows:
            if checksum(stored.key, label, run) != expected or run not in numbers:
                raise self.damaged(f'is damaged in the labels of "{stored.name}"')
        return {label: run for label, run, _ in rows}

    def put_labels(self, key: int, labels: Mapping[str, int]) -> None:
        with self.database.transaction(write=True) as connection:
            rows = ((key, label, run, checksum(key, label, run)) for label, run in labels.items())
            connection.executemany("INSERT INTO label VALUES (?, ?, ?, ?)", rows)

    def put_race(self, keys: tuple[int, int], race: Race) -> None:
        row = *keys, race.model_dump_json()
        with self.database.transaction(write=True) as connection:
            connection.execute("REPLACE INTO race VALUES (?, ?, ?, ?)", (*row, checksum(*row)))

    def put_tuning(self, sweep: str, state: TuningState) -> None:
        row = sweep, state.model_dump_json()
        with self.database.transaction(write=True) as connection:
            connection.execute("REPLACE INTO tuning VALUES (?, ?, ?)", (*row, checksum(*row)))

    def _load_attachments(self, connection: Connection, damage: Damage) -> None:
        for digest in attachments.stored_digests(connection) - self._attachments.keys():
            if attachment := attachments.read_attachment(connection, digest):
                self._attachments[digest] = attachment
            else:
                damage.parts.append("is damaged in its copy of a data file or a plug-in")


def _read_races(connection: Connection, keys: Collection[int], damage: Damage) -> Races:
    races = {}
    for baseline, candidate, settings, expected in connection.execute("SELECT * FROM race"):
        try:
            if checksum(baseline, candidate, settings) != expected:
                raise ValueError("they fail their checksum")
            if baseline == candidate or baseline not in keys or candidate not in keys:
                raise ValueError("its experiments are not known")
            races[baseline, candidate] = Race.model_validate_json(settings)
        except ValueError as error:
            damage.parts.append(_unreadable("a pair that is run until decided", error))
    return races


def _read_tunings(connection: Connection, damage: Damage) -> dict[str, TuningState]:
    tunings = {}
    for sweep, state, expected in connection.execute("SELECT * FROM tuning"):
        if checksum(sweep, state) == expected:
            tunings[sweep] = TuningState.model_validate_json(state)
        else:
            damage.parts.append("is damaged in the record of a sweep's tuning")
    return tunings


def _history_of(stored: StoredExperiment, outcome: Any, packed: PackedDetails) -> Array | None:
    """Unpack a history. Return None if it is damaged, or does not end where the outcome says.

    The outcome may be None.
    """
    total = 0 if outcome is None else int(outcome["individuals"])
    history = unpack_history(packed.history, packed.positions, stored.settings.population, total)
    if history is None or outcome is None or (stored.is_imported and not len(history)):
        return history
    return history if len(history) and history["generation"][-1] == outcome["generation"] else None


def language_follows_from_settings(stored: StoredExperiment) -> bool:
    """Whether an experiment's list of primitives can be rebuilt from its settings.

    Another engine may have given the primitives other codes.
    """
    return stored.engine_version == ENGINE_VERSION or stored.is_imported


def _damaged_runs(stored: StoredExperiment) -> str:
    return f'is damaged in the runs of "{stored.name}"'


def _unreadable(owner: str, error: ValueError) -> str:
    cause = faults(error)[0] if isinstance(error, ValidationError) else error
    return f"has settings that cannot be read, for {owner}: {cause}"
