"""The compiled entry: a batch of whole runs in one call, which holds no GIL."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.generations import evolve, start_run
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.machine import thread_seconds
from gpengine.evolution.population import individual_size
from gpengine.evolution.prefix import write_tree
from gpengine.evolution.state import FINISHED, PROGRAMS_FULL, RunState
from gpengine.experiment import Experiment
from gpengine.limits import ADF_ARGUMENTS
from gpengine.records import CODE, HISTORY, OUTCOME, FinishedRuns, Records

CURSOR = np.dtype([("started", "i8"), ("finished", "i8"), ("codes_used", "i8"), ("clock", "f8")])


@record
class Ledger(NamedTuple):
    """The runs to do, and their results so far."""

    seed: int
    goal_cases: int
    outcomes: Records
    histories: Records
    codes: Records  # The best programs, end to end.
    cursor: Records
    stack: Records
    timespec: Records

    @classmethod
    def allocate(cls, experiment: Experiment, seed: int, runs: range, codes: int) -> "Ledger":
        outcomes = np.zeros(len(runs), OUTCOME)
        outcomes["run"] = runs
        return cls(
            seed=seed,
            goal_cases=experiment.problem.cases,
            outcomes=outcomes,
            histories=np.empty((len(runs), experiment.generations + 1), HISTORY),
            codes=np.empty(codes, CODE),
            cursor=np.zeros(1, CURSOR),
            stack=np.empty(experiment.max_depth * ADF_ARGUMENTS, np.uint32),
            timespec=np.zeros(2, np.int64),
        )

    def with_more_codes(self) -> "Ledger":
        return self._replace(codes=np.concatenate([self.codes, self.codes]))

    def finished_runs(self) -> FinishedRuns:
        outcomes = self.outcomes[: self.cursor["finished"][0]]
        generations = outcomes["generation"].tolist()
        return FinishedRuns(
            outcomes=outcomes,
            histories=[self.histories[run, : last + 1] for run, last in enumerate(generations)],
            programs=np.split(self.codes, np.cumsum(outcomes["best_size"]))[:-1],
        )


def do_runs(state: RunState, ledger: Ledger) -> int:
    """Go on with the ledger's runs until they are done or have to stop, and say which."""
    cursor = ledger.cursor[0]
    while cursor.finished < len(ledger.outcomes):
        if cursor.started == cursor.finished:
            cursor.clock = thread_seconds(ledger.timespec)
            start_run(state, ledger.seed, ledger.outcomes[cursor.started].run)
            cursor.started += 1
        status = evolve(state, ledger.histories[cursor.finished])
        if status != FINISHED:
            return status
        size = individual_size(state.arena, state.population.best, 0)
        if cursor.codes_used + size > len(ledger.codes):
            return PROGRAMS_FULL
        _enter_run(state, ledger, size)
        cursor.finished += 1
    return FINISHED


@kernel
def _enter_run(state: RunState, ledger: Ledger, best_size: int) -> None:
    progress, cursor = state.progress[0], ledger.cursor[0]
    for root in state.population.best.flat:
        cursor.codes_used = write_tree(
            state.arena, root, ledger.codes, cursor.codes_used, ledger.stack
        )
    outcome = ledger.outcomes[cursor.finished]
    outcome.solved, outcome.generation = progress.solved, progress.generation
    outcome.individuals = (progress.generation + 1) * len(state.population.roots)
    outcome.goal_only = progress.goal_generations * len(state.population.roots)
    outcome.adjusted = progress.cases_scored / ledger.goal_cases
    outcome.best_fitness, outcome.best_hits = progress.best_fitness, progress.best_hits
    outcome.best_size = best_size
    outcome.cpu_seconds = thread_seconds(ledger.timespec) - cursor.clock
