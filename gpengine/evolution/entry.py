"""The compiled entry: a batch of whole runs in one call, which holds no GIL."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.generations import evolve, start_run
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.machine import thread_seconds
from gpengine.evolution.prefix import write_tree
from gpengine.evolution.state import CANCELLED, FINISHED, PROGRAMS_FULL, UNPREPARED, RunState
from gpengine.experiment import Experiment
from gpengine.records import CODE, CODES_IN_A_NUMBER, HISTORY, OUTCOME, FinishedRuns, Records

CURSOR = np.dtype([("prepared", "i8"), ("started", "i8"), ("finished", "i8"), ("clock", "f8")])


@record
class Ledger(NamedTuple):
    """The runs to do, and their results so far."""

    seed: int
    outcomes: Records
    histories: Records
    codes: Records  # The best programs, end to end.
    code_starts: Records
    cursor: Records
    stack: Records
    timespec: Records

    @classmethod
    def allocate(cls, experiment: Experiment, seed: int, runs: range, codes: int) -> Ledger:
        outcomes = np.zeros(len(runs), OUTCOME)
        outcomes["run"] = runs
        return cls(
            seed=seed,
            outcomes=outcomes,
            histories=np.empty((len(runs), experiment.generations + 1), HISTORY),
            codes=np.empty(codes, CODE),
            code_starts=np.zeros(len(runs) + 1, np.int64),
            cursor=np.zeros(1, CURSOR),
            stack=np.empty(experiment.max_depth * experiment.language.greatest_arity, np.uint32),
            timespec=np.zeros(2, np.int64),
        )

    def with_more_codes(self) -> Ledger:
        return self._replace(codes=np.concatenate([self.codes, self.codes]))

    def finished_runs(self) -> FinishedRuns:
        outcomes = self.outcomes[: self.cursor["finished"][0]]
        generations = outcomes["generation"].tolist()
        return FinishedRuns(
            outcomes=outcomes,
            histories=[self.histories[run, : last + 1] for run, last in enumerate(generations)],
            programs=np.split(self.codes, self.code_starts[1 : len(outcomes) + 1])[:-1],
        )


def do_runs(state: RunState, ledger: Ledger) -> int:
    """Go on with the ledger's runs until they are done or have to stop, and say which."""
    cursor = ledger.cursor[0]
    while cursor.finished < len(ledger.outcomes):
        if cursor.finished == cursor.prepared:
            return UNPREPARED
        if cursor.started == cursor.finished:
            cursor.clock = thread_seconds(ledger.timespec)
            start_run(state, ledger.seed, ledger.outcomes[cursor.started].run)
            cursor.started += 1
        status = evolve(state, ledger.histories[cursor.finished])
        if status != FINISHED:
            return status
        if not _enter_program(state, ledger):
            return PROGRAMS_FULL
        _enter_outcome(state, ledger)
        if state.population.cancelled[0]:  # Its scoring may have been cut short.
            return CANCELLED
        cursor.finished += 1
    return FINISHED


@kernel
def _enter_program(state: RunState, ledger: Ledger) -> bool:
    place, size = ledger.cursor[0].finished, 0
    for root in state.population.best.flat:
        size += state.arena.tree_size(root)
    end = ledger.code_starts[place]
    if end + size * (1 + CODES_IN_A_NUMBER) > len(ledger.codes):
        return False
    for root in state.population.best.flat:
        end = write_tree(state.arena, root, ledger.codes, end, ledger.stack)
    ledger.code_starts[place + 1], ledger.outcomes[place].best_size = end, size
    return True


@kernel
def _enter_outcome(state: RunState, ledger: Ledger) -> None:
    progress, cursor = state.progress[0], ledger.cursor[0]
    outcome = ledger.outcomes[cursor.finished]
    outcome.solved, outcome.generation = progress.solved, progress.generation
    outcome.individuals = progress.individuals
    outcome.goal_only = progress.individuals - progress.early_individuals
    outcome.adjusted = progress.cases_scored / state.goal_cases
    outcome.best_fitness, outcome.best_hits = progress.best_fitness, progress.best_hits
    outcome.best_test_error = state.scorer.test_error(state.arena, state.population, state.cases)
    outcome.cpu_seconds = thread_seconds(ledger.timespec) - cursor.clock
