"""Reading and writing the tables of schema.sql. Each method is one transaction, or part of one."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import batched, repeat
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeGuard

import numpy as np
from pydantic import ValidationError

from gpengine.attachment import Attachment
from gpengine.experiment import Experiment
from gpengine.plugins.declaration import Declaration
from gpengine.problems.dataset import Dataset
from gpengine.records import ENGINE_VERSION, OUTCOME, Records
from gpengine.settings import faults
from sessions.analysis.race import Race
from sessions.storage.database import DamagedError, Database
from sessions.storage.details import (
    PackedRuns,
    RunDetails,
    StoredLanguage,
    StoredRun,
    pack_language,
    unpack_history,
)
from sessions.stored import StoredExperiment

RUNS_AT_ONCE = 200

_OUTCOME_COLUMNS = ", ".join(OUTCOME.names or ())
_ATTACHMENTS = {each.__name__: each for each in (Dataset, Declaration)}
_STATE_NUMBERS = ("seed", "engine_version", "extended", "position", "cancelled", "deleted")
_STATE_TEXTS = ("note", "failure", "maths")
_STATE = _STATE_NUMBERS + _STATE_TEXTS

# The outcomes that the statistics can take. Any other is damaged, whatever its history says.
# A `+` makes SQLite test the value, where it would trust the order of its keys.
_USABLE_OUTCOME = """
    +run BETWEEN 1 AND :runs AND solved IN (0, 1) AND generation BETWEEN 0 AND :generations
    AND typeof(run + generation + individuals + goal_only + best_hits + best_size) = 'integer'
    AND min(individuals, adjusted, goal_only) > 0 AND min(best_hits, best_size) >= -1
    AND max(individuals, goal_only, best_hits, best_size) < 1e17
    AND typeof(adjusted) = 'real' AND typeof(cpu_seconds) = 'real'
    AND (:is_imported OR adjusted < 1e17 AND cpu_seconds BETWEEN 0 AND 1e9)
    AND typeof(best_fitness) IN ('real', 'null') AND typeof(best_test_error) IN ('real', 'null')
"""
# Rows that damage to their key has cut off from their run. An unreadable experiment keeps its own.
_STRAY = """
    NOT EXISTS (SELECT 1 FROM experiment WHERE id = {table}.experiment AND CASE
        WHEN json_valid(settings)
        THEN {table}.run BETWEEN 1 AND ifnull(json_extract(settings, '$.runs'), {table}.run)
        ELSE 1 END AND typeof({table}.run) = 'integer')
"""

Races = dict[tuple[int, int], Race]  # By the keys of the baseline and the candidate.


@dataclass
class Damage:
    """What could not be loaded. Each message follows the name of the file."""

    parts: list[str] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)


class Contents(NamedTuple):
    experiments: list[StoredExperiment]
    outcomes: dict[int, Records]
    races: Races
    damage: Damage


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._seen: dict[int, tuple[list[object], StoredExperiment]] = {}
        self._attachments: dict[str, Attachment] = {}

    def load(self, counted: Callable[[int], int]) -> Contents:
        """The experiments that have changed, and the runs of each past so many."""
        contents, seen = Contents([], {}, {}, damage := Damage()), {}
        with self.database.transaction() as connection:
            self._load_attachments(connection, damage)
            for key, name, *row in connection.execute(
                f"SELECT id, name, settings, {', '.join(_STATE)} FROM experiment"
            ):
                earlier, stored = self._seen.get(key, (None, None))
                if stored is None or earlier != row:
                    try:
                        stored = self._parse_experiment(key, row)
                    except ValueError as error:
                        damage.parts.append(_unreadable(f'"{_as_text(name)}"', error))
                        continue
                    contents.experiments.append(stored)
                seen[key] = row, stored
                rows, is_whole = _outcomes_after(connection, stored, counted(key))
                if len(rows):
                    contents.outcomes[key] = rows
                if not is_whole:
                    damage.outcomes.append(_damaged_runs(stored))
            for baseline, candidate, settings in connection.execute("SELECT * FROM race"):
                try:
                    if baseline == candidate or not seen.keys() >= {baseline, candidate}:
                        raise ValueError("its experiments are not known")
                    contents.races[baseline, candidate] = Race.model_validate_json(settings)
                except ValueError as error:
                    damage.parts.append(_unreadable("a pair that is run until decided", error))
        self._seen = seen
        return contents

    def run_numbers(self, stored: StoredExperiment) -> list[int]:
        """The planned runs of which any part is stored, or should be."""
        if stored.is_imported:
            return list(range(1, stored.settings.runs + 1))
        where = "WHERE experiment = ?1 AND run BETWEEN 1 AND ?2 AND typeof(run) = 'integer'"
        query = f"SELECT run FROM outcome {where} UNION SELECT run FROM detail {where} ORDER BY 1"
        with self.database.transaction() as connection:
            return [run for [run] in connection.execute(query, (stored.key, stored.settings.runs))]

    def runs(self, stored: StoredExperiment, numbers: Iterable[int]) -> Iterator[StoredRun]:
        """Decode these runs as far as damage allows, a few at a time so the writer can go on."""
        for some in batched(map(int, numbers), RUNS_AT_ONCE, strict=False):
            chosen = f"run IN ({', '.join(map(str, some))})"
            with self.database.transaction() as connection:
                outcomes = {int(it["run"]): it for it in _outcomes(connection, stored, chosen)}
                query = (
                    f"SELECT run, history, program FROM detail WHERE experiment = ? AND {chosen}"
                )
                details = {run: rest for run, *rest in connection.execute(query, [stored.key])}
            for run in some:
                yield StoredRun.unpack(run, outcomes.get(run), *details.get(run, (None, None)))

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
        if not 1 <= run <= stored.settings.runs:
            return None
        [(_, outcome, history, codes)] = self.runs(stored, [run])
        if outcome is None:
            return None
        language = self.language(stored)
        if language and codes is not None and _fits(history, outcome["generation"], stored):
            with suppress(ValueError):
                return RunDetails(history, language.decode(codes))
        raise self.damaged(_damaged_runs(stored))

    def histories(self, stored: StoredExperiment, runs: range) -> list[Records]:
        with self.database.transaction() as connection:
            query = "SELECT run, history FROM detail WHERE experiment = ? AND run BETWEEN ? AND ?"
            packed = dict(connection.execute(query, (stored.key, runs[0], runs[-1])))
        histories, generations = [], stored.runs["generation"]
        for run in runs:
            history = unpack_history(packed.get(run))
            if not _fits(history, generations[run - 1], stored):
                raise self.damaged(_damaged_runs(stored))
            histories.append(history)
        return histories

    def language(self, stored: StoredExperiment) -> StoredLanguage | None:
        """The language that was saved with the experiment's programs, unless it is unreadable."""
        with suppress(ValidationError):
            return StoredLanguage.model_validate_json(self._column(stored, "language"))
        return None

    def listed_name(self, stored: StoredExperiment) -> object:
        """The copy of the name that is kept outside the settings."""
        return self._column(stored, "name")

    def has_sound_text(self, stored: StoredExperiment) -> bool:
        return all(self._column(stored, it) == getattr(stored, it) for it in _STATE_TEXTS)

    def damaged(self, fault: str) -> DamagedError:
        path = self.database.path
        return DamagedError(f"{path} {fault}; run `gptui verify --repair` on it")

    def count_strays(self) -> int:
        with self.database.transaction() as connection:
            queries = (
                f"SELECT count(*) FROM {table} WHERE {_STRAY.format(table=table)}"
                for table in ("outcome", "detail", "label")
            )
            return sum(connection.execute(query).fetchone()[0] for query in queries)

    def delete_strays(self) -> int:
        """Delete stray halves of runs, and count them. A whole run's settings are what is wrong."""
        deleted = 0
        with self.database.transaction(write=True) as connection:
            for table, other in (("outcome", "detail"), ("detail", "outcome")):
                deleted += connection.execute(
                    f"DELETE FROM {table} WHERE {_STRAY.format(table=table)} AND NOT EXISTS"
                    f" (SELECT 1 FROM {other} WHERE (experiment, run) ="
                    f" ({table}.experiment, {table}.run))"
                ).rowcount
        return deleted

    def restore_language(self, stored: StoredExperiment) -> bool:
        """Work it out from the settings again, and say whether that can be done."""
        if not language_follows_from_settings(stored):
            return False
        with self.database.transaction(write=True) as connection:
            language = pack_language(stored.settings.language)
            query = "UPDATE experiment SET language = ? WHERE id = ?"
            connection.execute(query, (language, stored.key))
        return True

    def restore_attachments(self, sound: Iterable[Attachment]) -> int:
        """Replace the attachments that could not be loaded with these copies, and count them."""
        with self.database.transaction(write=True) as connection:
            digests = {digest for [digest] in connection.execute("SELECT digest FROM attachment")}
            copies = {each for each in sound if each.digest in digests - self._attachments.keys()}
            for each in copies:
                connection.execute("DELETE FROM attachment WHERE digest = ?", [each.digest])
                _put_attachment(connection, each)
        return len(copies)

    def put_experiments(self, experiments: Sequence[StoredExperiment]) -> None:
        """Add each or, if it is there, update it. Saved programs keep their language."""
        self._seen.clear()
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

    def put_runs(self, batches: Iterable[tuple[int, PackedRuns]], replacing: bool = False) -> None:
        verb = "REPLACE" if replacing else "INSERT"
        marks = ", ?" * len(OUTCOME.names or ())
        with self.database.transaction(write=True) as connection:
            for key, (_, outcomes, histories, programs) in batches:
                connection.executemany(
                    f"{verb} INTO outcome (experiment, {_OUTCOME_COLUMNS}) VALUES (?{marks})",
                    [(key, *outcome) for outcome in outcomes.tolist()],
                )
                connection.executemany(
                    f"{verb} INTO detail VALUES (?, ?, ?, ?)",
                    zip(repeat(key), outcomes["run"].tolist(), histories, programs),
                )

    def labels(self, stored: StoredExperiment) -> dict[str, int]:
        with self.database.transaction() as connection:
            query = "SELECT label, run FROM label WHERE experiment = ?"
            labels = dict(connection.execute(query, [stored.key]))
        numbers = range(1, stored.settings.runs + 1)
        if not all(isinstance(label, str) and run in numbers for label, run in labels.items()):
            raise self.damaged(f'is damaged in the labels of "{stored.name}"')
        return labels

    def put_labels(self, key: int, labels: Mapping[str, int]) -> None:
        with self.database.transaction(write=True) as connection:
            rows = ((key, label, run) for label, run in labels.items())
            connection.executemany("INSERT INTO label VALUES (?, ?, ?)", rows)

    def put_race(self, keys: tuple[int, int], race: Race) -> None:
        with self.database.transaction(write=True) as connection:
            connection.execute(
                "REPLACE INTO race VALUES (?, ?, ?)", (*keys, race.model_dump_json())
            )

    def _column(self, stored: StoredExperiment, column: str) -> Any:
        with self.database.transaction() as connection:
            query = f"SELECT {column} FROM experiment WHERE id = ?"
            row = connection.execute(query, [stored.key]).fetchone()
        return row[0] if row else None

    def _load_attachments(self, connection: Connection, damage: Damage) -> None:
        digests = {digest for [digest] in connection.execute("SELECT digest FROM attachment")}
        for digest in digests - self._attachments.keys():
            query = "SELECT type, facts, body, origin FROM attachment WHERE digest = ?"
            attachment = _parse_attachment(connection.execute(query, [digest]).fetchone())
            if attachment and attachment.digest == digest:
                self._attachments[digest] = attachment
            else:
                damage.parts.append("is damaged in its copy of a data file or a plug-in")

    def _parse_experiment(self, key: int, row: list[Any]) -> StoredExperiment:
        settings = Experiment.model_validate_json(row[0], context=self._attachments)
        state = dict(zip(_STATE, row[1:], strict=True))
        for column in _STATE_NUMBERS:
            greatest = 1 if column in ("extended", "cancelled") else 2**63 - 1
            if not (isinstance(state[column], int) and 0 <= state[column] <= greatest):
                raise ValueError(f"{column} is damaged")
        for column in _STATE_TEXTS:
            state[column] = _as_text(state[column])
        if not isinstance(key, int) or key < 1:
            raise ValueError("id is damaged")
        return StoredExperiment(key, settings, **state)


def language_follows_from_settings(stored: StoredExperiment) -> bool:
    """Another engine may have given the primitives other codes."""
    return stored.engine_version == ENGINE_VERSION or stored.is_imported


def _parse_attachment(row: Any) -> Attachment | None:
    try:
        kind, facts, body, origin = row
        attachment = _ATTACHMENTS[kind](
            json.loads(facts), zlib.decompress(body), dict(json.loads(origin))
        )
    except zlib.error, ValueError, TypeError, KeyError:
        return None
    needed = {"file", "line", "help"} if isinstance(attachment, Declaration) else set()
    return attachment if needed <= attachment.origin.keys() else None


def _outcomes(connection: Connection, stored: StoredExperiment, condition: str) -> Records:
    """The usable outcomes among those that meet the condition."""
    rows = connection.execute(
        f"SELECT {_OUTCOME_COLUMNS} FROM outcome"
        f" WHERE experiment = :key AND {condition} AND {_USABLE_OUTCOME}",
        {"key": stored.key, "runs": stored.settings.runs}
        | {"generations": stored.settings.generations, "is_imported": stored.is_imported},
    )
    return np.fromiter(rows, OUTCOME)


def _outcomes_after(
    connection: Connection, stored: StoredExperiment, run: int
) -> tuple[Records, bool]:
    """The usable outcomes past a run, and whether those are all that there should be."""
    query = "SELECT count(*) FROM outcome WHERE experiment = ? AND run > ?"
    [expected] = connection.execute(query, (stored.key, run)).fetchone()
    rows = _outcomes(connection, stored, f"run > {run}") if expected else np.zeros(0, OUTCOME)
    is_in_order = (np.diff(rows["run"], prepend=run) > 0).all()
    lacks_imports = stored.is_imported and run + len(rows) != stored.settings.runs
    return rows, bool(is_in_order) and len(rows) == expected and not lacks_imports


def _fits(history: Records | None, generation: int, stored: StoredExperiment) -> TypeGuard[Records]:
    """Whether this can be the history of a run that ended in that generation."""
    if history is None:
        return False
    return len(history) == generation + 1 or (stored.is_imported and not len(history))


def _damaged_runs(stored: StoredExperiment) -> str:
    return f'is damaged in the runs of "{stored.name}"'


def _unreadable(owner: str, error: ValueError) -> str:
    cause = faults(error)[0] if isinstance(error, ValidationError) else error
    return f"has settings that cannot be read, for {owner}: {cause}"


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _put_attachment(connection: Connection, it: Attachment) -> None:
    if not connection.execute("SELECT 1 FROM attachment WHERE digest = ?", [it.digest]).fetchone():
        texts = it.digest, type(it).__name__, json.dumps(it.facts), json.dumps(it.origin)
        body = zlib.compress(it.body, level=1)
        connection.execute("INSERT INTO attachment VALUES (?, ?, ?, ?, ?)", (*texts, body))
