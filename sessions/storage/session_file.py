"""Opens a session's file, and keeps a copy of its experiments and outcomes in memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import NamedTuple, Self

from gpengine.records import Array
from sessions.experiments.stored import Experiments, StoredExperiment, with_named_problems
from sessions.experiments.tuning import TuningState
from sessions.storage.database import DamagedError, Database, ReadOnlyError
from sessions.storage.least_errors import LeastErrors
from sessions.storage.lock import InUseError, LockError
from sessions.storage.packing import PackedRuns
from sessions.storage.run_table import RunTable
from sessions.storage.store import Damage, Races, Store


class IncomingRuns(NamedTuple):
    """Runs that an import or a merge brings in, with their experiment and labels."""

    stored: StoredExperiment  # With the key 0 if it is new.
    batches: Iterable[PackedRuns]
    labels: Mapping[str, int]


class SessionFile:
    """The storage half of `Session`: it opens the file, loads it and saves runs.

    `experiments` is replaced, never altered, and only with what has been saved.
    """

    tolerates_damage = False

    def __init__(self, database: Database) -> None:
        self._store = Store(database)
        self._mutex = RLock()
        self._stored: dict[int, StoredExperiment] = {}
        self._tables: dict[int, RunTable] = defaultdict(RunTable)
        self.experiments = Experiments()
        self._races: Races = {}
        self._tunings: dict[str, TuningState] = {}
        self.damage = Damage()
        self._least_errors = LeastErrors(lambda *runs: self._store.histories(*runs))
        self._may_claim = database.is_writer
        try:
            self._load()
        except BaseException:
            database.close()
            raise

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """Open for reading what has been saved so far, even while another process runs it."""
        return cls(Database(Path(path), write=False))

    @classmethod
    def write(cls, path: str | PathLike[str]) -> Self:
        """Open as the one writer, creating the file if need be."""
        return cls(Database(Path(path), write=True))

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Open as the writer if possible, or else as a reader that tries again to write later."""
        try:
            return cls.write(path)
        except InUseError, LockError, ReadOnlyError:
            if not Path(path).exists():
                raise
            session = cls.read(path)
            session._may_claim = True
            return session

    @classmethod
    def in_memory(cls) -> Self:
        """Make an empty session that has no file."""
        return cls(Database(None, write=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def path(self) -> Path | None:
        return self.database.path

    @property
    def database(self) -> Database:
        return self._store.database

    @property
    def store(self) -> Store:
        return self._store

    def reload(self) -> None:
        """Read everything again, after runs have been replaced."""
        with self._mutex:
            self._store = Store(self.database)
            self._tables.clear()
            self._least_errors.forget()
            self.experiments.comparisons.clear()
            self._load()

    def claim(self, by_asking: bool = False) -> None:
        """Become the writer, or raise an error. If asked, another gptui stops and lets go."""
        with self._mutex:
            if self._may_claim and not self.database.is_writer:
                self.database.claim(by_asking)
                self._catch_up()
            self.database.require_writable()

    def release(self) -> None:
        """Stop being the writer, so that another process can be."""
        with self._mutex:
            self.database.release()

    def follow(self) -> bool:
        """Load what another process has saved, and return whether one is the writer now."""
        with self._mutex:
            if self.database.is_writer or not self.database.lock:
                return False
            has_writer = self.database.lock.is_held_elsewhere
            self._catch_up()
            return has_writer

    def missing_runs(self, name: str) -> list[range]:
        with self._mutex:
            stored = self.experiments[name]
            return self._tables[stored.key].missing(stored.settings.runs)

    def saved_runs(self, stored: StoredExperiment) -> Array:
        """Return all saved outcomes, including those past a gap, which do not count yet."""
        with self._mutex:
            return self._tables[stored.key].all_saved()

    def save_runs(self, batches: Sequence[PackedRuns]) -> None:
        with self._mutex:
            keyed = [(self.experiments[batch.experiment].key, batch) for batch in batches]
            self._store.put_runs(keyed)
            for key, batch in keyed:
                self._tables[key].enter(batch.outcomes)
            self._publish([self._stored[key] for key, _ in keyed])

    def insert_runs(self, incoming: Sequence[IncomingRuns]) -> None:
        """Save runs that were done elsewhere, with their experiments: all of them, or none.

        A run takes the place of any that has its number.
        """
        with self._writing():
            keys, outcomes = count(max(self._stored, default=0) + 1), []
            changes = [
                runs.stored if runs.stored.key else _keyed(runs.stored, next(keys))
                for runs in incoming
            ]
            with self.database.transaction(write=True):
                self._store.put_experiments(changes)
                for stored, (_, batches, labels) in zip(changes, incoming, strict=True):
                    self._store.put_labels(stored.key, labels)
                    for batch in batches:
                        self._store.put_runs([(stored.key, batch)], replacing=True)
                        outcomes.append((stored.key, batch.outcomes))
            for key, rows in outcomes:
                self._tables[key].enter(rows)
            self._publish(changes)

    def save_as(self, path: str | PathLike[str]) -> None:
        """Copy the session to a new file, and go on there."""
        with self._mutex:
            original = self.database
            self._store = Store(original.copy_to(Path(path)))
            original.close()
            self._may_claim = True
            self._load()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._mutex:
            self.claim()
            yield

    def _catch_up(self) -> None:
        if self.database.take_note_of_changes():
            self._load()

    def _load(self) -> None:
        try:
            changed, outcomes, self._races, self._tunings, self.damage = self._store.load(
                lambda key: len(self._tables[key].counted())
            )
        except DamagedError:
            if not self.tolerates_damage:
                raise
            self.damage = Damage(parts=["is damaged or cut short"])
            return
        for key, rows in outcomes.items():
            self._tables[key].enter(rows)
        self._publish([*(self._stored[key] for key in outcomes if key in self._stored), *changed])
        faults = self.damage.parts + self.damage.outcomes
        if faults and not self.tolerates_damage:
            raise self._store.damaged(faults[0])

    def _save_experiments(self, changes: Sequence[StoredExperiment]) -> None:
        self._store.put_experiments(changes)
        self._publish(changes)

    def _publish(self, changes: Iterable[StoredExperiment]) -> None:
        """Replace `experiments` with a new snapshot that has these changes."""
        for stored in changes:
            table = self._tables[stored.key]
            self._stored[stored.key] = replace(
                stored, runs=table.counted(), saved=table.saved, least_errors=self._least_errors
            )
        self._stored |= {
            stored.key: stored for stored in with_named_problems(self._stored.values())
        }
        experiments = Experiments.of(self._stored.values(), self._races)
        experiments.comparisons = self.experiments.comparisons
        experiments.tunings = dict(self._tunings)
        self.experiments = experiments


def _keyed(stored: StoredExperiment, key: int) -> StoredExperiment:
    return replace(stored, key=key, position=key)
