"""Defines `Session`: a set of experiments and their finished runs, kept in one file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import count, islice

from gpengine import limits
from gpengine.errors import InputError
from gpengine.records import ENGINE_VERSION, Array
from gpengine.settings.common import DEFAULT_SEED
from gpengine.settings.experiment import Experiment
from gpengine.stats import Outcomes
from gpengine.stats.options import Cost
from sessions.experiments.additions import check_additions, check_engine, deleted_twin, past_races
from sessions.experiments.curves import Curves
from sessions.experiments.race import Race
from sessions.experiments.stored import StoredExperiment
from sessions.experiments.tuning import TuningState
from sessions.storage.database import Database
from sessions.storage.packing import PackedRuns, RunDetails
from sessions.storage.session_file import SessionFile

HISTORIES_AT_ONCE = 200
GENERATIONS_AT_ONCE = 20_000


class Session(SessionFile):
    """Experiments and their runs, with the methods that add to them and read their results.

    Open one with `read`, `write` or `in_memory`, and close it by leaving a `with` block.
    """

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._curves: dict[int, Curves] = {}

    def reload(self) -> None:
        super().reload()
        self._curves.clear()

    def outcomes(self, name: str, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        """Return the named experiment's runs as the statistics take them."""
        return self.experiments[name].outcomes(cost)

    def details(self, name: str, run: int) -> RunDetails:
        """Return the history and the best program of a run. Runs are numbered from 1."""
        if details := self._store.details(self.experiments[name], int(run)):
            return details
        raise InputError(f'experiment "{name}" has no finished run {run}')

    def histories(self, stored: StoredExperiment, skip: int = 0) -> Iterator[Array]:
        """Yield the history of each run that counts, after the first `skip`.

        They are read a few at a time, so that the writer can go on.
        """
        runs = range(skip + 1, len(stored.runs) + 1)
        for start in range(0, len(runs), HISTORIES_AT_ONCE):
            yield from self._store.histories(stored, runs[start : start + HISTORIES_AT_ONCE])

    def curves(self, stored: StoredExperiment, most_new: int | None = None) -> Curves:
        """Return an experiment's mean curves, which are cached.

        Only the runs that have finished since the last call are read, and at most `most_new` of
        them.
        """
        curves = self._curves.get(stored.key)
        if curves is None or curves.runs > len(stored.runs):
            curves = Curves(stored.settings)
        if curves.runs < len(stored.runs):
            curves = deepcopy(curves)  # Another thread may be reading it.
            histories = islice(self.histories(stored, curves.runs), most_new)
            at_once = max(GENERATIONS_AT_ONCE // len(curves.goal.generations), 1)
            while batch := list(islice(histories, at_once)):
                curves.add(batch)
            self._curves[stored.key] = curves
        return curves

    def packed(self, stored: StoredExperiment, outcomes: Array) -> Iterator[PackedRuns]:
        """Yield the runs that have these outcomes, in batches, packed as they are stored."""
        for start in range(0, len(outcomes), HISTORIES_AT_ONCE):
            yield self._store.packed(stored, outcomes[start : start + HISTORIES_AT_ONCE])

    def labels(self, stored: StoredExperiment) -> dict[str, int]:
        """Return an imported experiment's run numbers, by the runs' labels in their files."""
        return self._store.labels(stored)

    def add(self, experiments: Iterable[Experiment], seed: int = DEFAULT_SEED) -> None:
        """Add the experiments that are new, and extend those that ask for more runs.

        If any is refused, none is added.
        """
        with self._writing():
            changes = []
            keys = count(max(self._stored, default=0) + 1)
            races: dict[tuple[str, str], Race] = {}
            for experiment in check_additions(self.experiments, list(experiments), seed):
                stored = self.experiments.get(experiment.name)
                stored = stored or deleted_twin(self.experiments, experiment, seed)
                if stored is None:
                    changes.append(_new_experiment(next(keys), experiment, seed))
                    for baseline, race in past_races(experiment).items():
                        races[baseline, experiment.name] = race
                elif stored.never_started:
                    changes.append(
                        replace(
                            _new_experiment(stored.key, experiment, seed), position=stored.position
                        )
                    )
                elif experiment.runs > stored.settings.runs:
                    changes.append(_extended(replace(stored, deleted=0), experiment.runs))
                elif stored.deleted:
                    changes.append(replace(stored, deleted=0))
            self._save_experiments(changes)
            for (baseline, candidate), race in races.items():
                self._save_race(self.experiments[baseline], self.experiments[candidate], race)

    def edit(self, change: Callable[..., Sequence[StoredExperiment]], *arguments: object) -> None:
        """Make one of the changes in `sessions.editing`. Pause any runner to alter its work."""
        with self._writing():
            self._save_experiments(change(self.experiments, *arguments))

    def add_runs(self, names: Iterable[str], more: int) -> None:
        """Plan `more` further runs of each named experiment."""
        with self._writing():
            self.extend({name: self.experiments[name].settings.runs + more for name in names})

    def extend(self, runs: Mapping[str, int]) -> None:
        """Raise each named experiment's planned runs to the given total."""
        with self._writing():
            for name, total in runs.items():
                stored = self.experiments[name]
                check_engine(stored)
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
            self._save_race(*pair, race)

    def save_tuning(self, sweep: str, state: TuningState) -> None:
        """Record how far the tuning of a sweep has come."""
        with self._writing():
            self._store.put_tuning(sweep, state)
            self._tunings[sweep] = state
            self._publish([])

    def _save_race(
        self, baseline: StoredExperiment, candidate: StoredExperiment, race: Race
    ) -> None:
        keys = baseline.key, candidate.key
        self._store.put_race(keys, race)
        self._races[keys] = race
        self._publish([])


def _new_experiment(key: int, experiment: Experiment, study_seed: int) -> StoredExperiment:
    seed, extended = experiment.seed(study_seed), experiment.provenance.extended
    return StoredExperiment(key, experiment, seed, ENGINE_VERSION, extended=extended, position=key)


def _extended(stored: StoredExperiment, runs: int) -> StoredExperiment:
    settings = stored.settings.model_copy(update={"runs": runs})
    extended = stored.extended or stored.saved > 0
    return replace(stored, settings=settings, extended=extended, cancelled=False)
