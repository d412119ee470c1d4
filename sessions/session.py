"""A session: experiments and their finished runs, kept in one file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Self

from gpengine import limits
from gpengine.errors import InputError
from gpengine.experiment import DEFAULT_SEED, Experiment
from gpengine.records import ENGINE_VERSION, Records
from gpengine.stats import Outcomes
from gpengine.stats.analysis import Cost
from sessions.admission import check_additions, check_engine
from sessions.database import Database
from sessions.details import PackedRuns, RunDetails
from sessions.race import Race
from sessions.run_table import RunTable
from sessions.store import Store
from sessions.stored import Experiments, StoredExperiment

HISTORIES_AT_ONCE = 200


class Session:
    """Open one with `read`, `write` or `in_memory`, and close it by leaving a `with` block.

    `experiments` is replaced, never altered, and only with what has been saved.
    """

    def __init__(self, database: Database) -> None:
        self._store = Store(database)
        self._mutex = RLock()
        self._tables: dict[str, RunTable] = defaultdict(RunTable)
        self.experiments = Experiments()
        try:
            experiments, outcomes, races = self._store.load()
        except BaseException:
            database.close()
            raise
        for name, rows in outcomes.items():
            self._tables[name].enter(rows)
        self._publish(experiments, races)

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
        self._store.database.close()

    @property
    def path(self) -> Path | None:
        return self._store.database.path

    def require_writable(self) -> None:
        self._store.database.require_writable()

    def outcomes(self, name: str, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        return self.experiments[name].outcomes(cost)

    def details(self, name: str, run: int) -> RunDetails:
        """The history and the best program of a run. Runs are numbered from 1."""
        if details := self._store.details(self.experiments[name].name, int(run)):
            return details
        raise InputError(f'experiment "{name}" has no finished run {run}')

    def histories(self, stored: StoredExperiment) -> Iterator[Records]:
        """Those of the runs that count. They are read a few at a time, so the writer can go on."""
        runs = range(1, len(stored.runs) + 1)
        for start in range(0, len(runs), HISTORIES_AT_ONCE):
            yield from self._store.histories(stored.name, runs[start : start + HISTORIES_AT_ONCE])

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
            names = pair[0].name, pair[1].name
            self._store.put_race(names, race)
            self._publish([], {names: race})

    def save_runs(self, batches: Sequence[PackedRuns]) -> None:
        with self._mutex:
            self._store.put_runs(batches)
            for batch in batches:
                self._tables[batch.experiment].enter(batch.outcomes)
            self._publish(self.experiments[batch.experiment] for batch in batches)

    def save_as(self, path: str | PathLike[str]) -> None:
        """Copy the session to a new file, and go on there."""
        with self._mutex:
            original = self._store.database
            self._store = Store(original.copy_to(Path(path)))
            original.close()

    def _save_experiments(self, changes: Sequence[StoredExperiment]) -> None:
        self._store.put_experiments(changes)
        self._publish(changes)

    def _publish(
        self, changes: Iterable[StoredExperiment], races: dict[tuple[str, str], Race] | None = None
    ) -> None:
        experiments = Experiments(self.experiments)
        experiments.races = {**self.experiments.races, **(races or {})}
        for stored in changes:
            table = self._tables[stored.name]
            experiments[stored.name] = replace(stored, runs=table.counted(), saved=table.saved)
        self.experiments = experiments


def _new(experiment: Experiment, study_seed: int) -> StoredExperiment:
    return StoredExperiment(experiment, experiment.seed(study_seed), ENGINE_VERSION, extended=False)


def _extended(stored: StoredExperiment, runs: int) -> StoredExperiment:
    settings = stored.settings.model_copy(update={"runs": runs})
    return replace(stored, settings=settings, extended=stored.saved > 0)
