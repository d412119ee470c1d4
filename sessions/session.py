"""A session: experiments and their finished runs, kept in one file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from itertools import count, islice
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import NamedTuple, Self

from gpengine import limits
from gpengine.errors import InputError
from gpengine.experiment import DEFAULT_SEED, Experiment
from gpengine.records import ENGINE_VERSION, Records
from gpengine.stats import Outcomes
from gpengine.stats.analysis import Cost
from sessions.admission import check_additions, check_engine, deleted_twin
from sessions.curves import Curves
from sessions.database import Database, ReadOnlyError
from sessions.details import PackedRuns, RunDetails
from sessions.lock import InUseError
from sessions.race import Race
from sessions.run_table import RunTable
from sessions.store import Races, Store
from sessions.stored import Experiments, StoredExperiment

HISTORIES_AT_ONCE = 200


class Arrival(NamedTuple):
    stored: StoredExperiment  # With the key 0 if it is new.
    batches: Iterable[PackedRuns]
    labels: Mapping[str, int]


class Session:
    """Open one with `read`, `write` or `in_memory`, and close it by leaving a `with` block.

    `experiments` is replaced, never altered, and only with what has been saved.
    """

    def __init__(self, database: Database) -> None:
        self._store = Store(database)
        self._mutex = RLock()
        self._stored: dict[int, StoredExperiment] = {}
        self._tables: dict[int, RunTable] = defaultdict(RunTable)
        self._curves: dict[int, Curves] = {}
        self.experiments = Experiments()
        self._races: Races = {}
        self._may_claim = database.is_writer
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
    def open(cls, path: str | PathLike[str]) -> Self:
        """As the writer if it can be. Otherwise it reads, and tries again when it has to write."""
        try:
            return cls.write(path)
        except (InUseError, ReadOnlyError):
            session = cls.read(path)
            session._may_claim = True
            return session

    @classmethod
    def in_memory(cls) -> Self:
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

    def claim(self, by_asking: bool = False) -> None:
        """Be the writer, or say why it cannot be. If asked, another gptui stops and lets go."""
        with self._mutex:
            if self._may_claim and not self.database.is_writer:
                self.database.claim(by_asking)
                self._catch_up()
            self.database.require_writable()

    def release(self) -> None:
        with self._mutex:
            self.database.release()

    def follow(self) -> bool:
        """Take in what the writer has saved, and say whether there is one."""
        with self._mutex:
            if self.database.is_writer or not self.database.lock:
                return False
            has_writer = self.database.lock.is_held_elsewhere
            self._catch_up()
            return has_writer

    def outcomes(self, name: str, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        return self.experiments[name].outcomes(cost)

    def details(self, name: str, run: int) -> RunDetails:
        """The history and the best program of a run. Runs are numbered from 1."""
        if details := self._store.details(self.experiments[name], int(run)):
            return details
        raise InputError(f'experiment "{name}" has no finished run {run}')

    def histories(self, stored: StoredExperiment, skip: int = 0) -> Iterator[Records]:
        """Those of the runs that count. They are read a few at a time, so the writer can go on."""
        runs = range(skip + 1, len(stored.runs) + 1)
        for start in range(0, len(runs), HISTORIES_AT_ONCE):
            yield from self._store.histories(stored, runs[start : start + HISTORIES_AT_ONCE])

    def curves(self, stored: StoredExperiment, most_new: int | None = None) -> Curves:
        """Only the runs that have finished since the last call are read, or so many of them."""
        curves = self._curves.get(stored.key)
        if curves is None or curves.runs > len(stored.runs):
            curves = Curves(stored.settings)
        if curves.runs < len(stored.runs):
            curves = deepcopy(curves)  # Another thread may be reading it.
            for history in islice(self.histories(stored, curves.runs), most_new):
                curves.add(history)
            self._curves[stored.key] = curves
        return curves

    def missing_runs(self, name: str) -> list[range]:
        with self._mutex:
            stored = self.experiments[name]
            return self._tables[stored.key].missing(stored.settings.runs)

    def saved_runs(self, stored: StoredExperiment) -> Records:
        """With those that do not count yet."""
        with self._mutex:
            return self._tables[stored.key].all_saved()

    def packed(self, stored: StoredExperiment, outcomes: Records) -> Iterator[PackedRuns]:
        for start in range(0, len(outcomes), HISTORIES_AT_ONCE):
            yield self._store.packed(stored, outcomes[start : start + HISTORIES_AT_ONCE])

    def add(self, experiments: Iterable[Experiment], seed: int = DEFAULT_SEED) -> None:
        """Add the experiments that are new, and extend those that ask for more runs.

        If any is refused, none is added.
        """
        with self._writing():
            changes, keys = [], count(max(self._stored, default=0) + 1)
            for experiment in check_additions(self.experiments, list(experiments), seed):
                stored = self.experiments.get(experiment.name)
                stored = stored or deleted_twin(self.experiments, experiment, seed)
                if stored is None:
                    changes.append(_new(next(keys), experiment, seed))
                elif experiment.runs > stored.settings.runs:
                    changes.append(_extended(replace(stored, deleted=0), experiment.runs))
                elif stored.deleted:
                    changes.append(replace(stored, deleted=0))
            self._save_experiments(changes)

    def edit(self, change: Callable[..., Sequence[StoredExperiment]], *arguments: object) -> None:
        """Make one of the changes in `sessions.editing`. Pause any runner to alter its work."""
        with self._writing():
            self._save_experiments(change(self.experiments, *arguments))

    def add_runs(self, names: Iterable[str], more: int) -> None:
        with self._writing():
            self.extend({name: self.experiments[name].settings.runs + more for name in names})

    def extend(self, runs: Mapping[str, int]) -> None:
        """Raise each named experiment to so many runs."""
        with self._writing():
            for name, total in runs.items():
                check_engine(stored := self.experiments[name])
                if not stored.settings.runs < total <= limits.RUNS:
                    room = limits.RUNS - stored.settings.runs
                    raise InputError(f'"{name}" can take 1 to {room:,} more runs')
            self._save_experiments([_extended(self.experiments[name], runs[name]) for name in runs])

    def set_race(self, baseline: str, candidate: str, race: Race) -> None:
        """Have the runner add runs to a pair until it is decided."""
        with self._writing():
            pair = self.experiments.pair(baseline, candidate)
            for stored in pair:
                check_engine(stored)
            self._store.put_race(keys := (pair[0].key, pair[1].key), race)
            self._races[keys] = race
            self._publish([])

    def save_runs(self, batches: Sequence[PackedRuns]) -> None:
        with self._mutex:
            keyed = [(self.experiments[batch.experiment].key, batch) for batch in batches]
            self._store.put_runs(keyed)
            for key, batch in keyed:
                self._tables[key].enter(batch.outcomes)
            self._publish([self._stored[key] for key, _ in keyed])

    def labels(self, stored: StoredExperiment) -> dict[str, int]:
        """An imported experiment's run numbers, by what the runs were called in their files."""
        return self._store.labels(stored)

    def enter(self, arrivals: Sequence[Arrival]) -> None:
        """Save runs that were done elsewhere, with their experiments: all of them, or none."""
        with self._writing():
            keys, outcomes = count(max(self._stored, default=0) + 1), []
            changes = [
                each.stored if each.stored.key else _keyed(each.stored, next(keys))
                for each in arrivals
            ]
            with self.database.transaction(write=True):
                self._store.put_experiments(changes)
                for stored, (_, batches, labels) in zip(changes, arrivals, strict=True):
                    self._store.put_labels(stored.key, labels)
                    for batch in batches:
                        self._store.put_runs([(stored.key, batch)])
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
        changed, outcomes, self._races = self._store.load(
            lambda key: len(self._tables[key].counted())
        )
        for key, rows in outcomes.items():
            self._tables[key].enter(rows)
        self._publish([*(self._stored[key] for key in outcomes if key in self._stored), *changed])

    def _save_experiments(self, changes: Sequence[StoredExperiment]) -> None:
        self._store.put_experiments(changes)
        self._publish(changes)

    def _publish(self, changes: Iterable[StoredExperiment]) -> None:
        for stored in changes:
            table = self._tables[stored.key]
            self._stored[stored.key] = replace(stored, runs=table.counted(), saved=table.saved)
        experiments = Experiments.of(self._stored.values(), self._races)
        experiments.comparisons = self.experiments.comparisons
        self.experiments = experiments


def _new(key: int, experiment: Experiment, study_seed: int) -> StoredExperiment:
    seed = experiment.seed(study_seed)
    return StoredExperiment(key, experiment, seed, ENGINE_VERSION, extended=False, position=key)


def _keyed(stored: StoredExperiment, key: int) -> StoredExperiment:
    return replace(stored, key=key, position=key)


def _extended(stored: StoredExperiment, runs: int) -> StoredExperiment:
    settings = stored.settings.model_copy(update={"runs": runs})
    return replace(stored, settings=settings, extended=stored.saved > 0, cancelled=False)
