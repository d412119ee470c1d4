"""The compiled entry point, which executes a batch of runs in one call without the GIL."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gpengine.compiler.instructions import thread_seconds
from gpengine.compiler.kernel import kernel, record
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.records import CODE, HISTORY, MEASURES, OUTCOME, Array, FinishedRuns
from gpengine.run.generations import evolve, start_run
from gpengine.run.state import (
    CANCELLED,
    EVOLVED,
    FINISHED,
    PROGRAMS_FULL,
    RECORDED,
    UNPREPARED,
    RunState,
)
from gpengine.settings.experiment import Experiment

CURSOR = np.dtype(
    [
        ("prepared", "i8"),
        ("started", "i8"),
        ("finished", "i8"),
        ("clock", "f8"),
        ("may_record", "i8"),
    ]
)


@record
class BatchResults(NamedTuple):
    """The runs to do, and their results so far."""

    seed: int
    outcomes: Array
    rows: Array  # The histories, end to end.
    row_starts: Array
    codes: Array  # The best programs, end to end.
    code_starts: Array
    cursor: Array
    pauses: bool  # Whether to return to Python before and after each run is recorded.

    @classmethod
    def allocate(
        cls, experiment: Experiment, seed: int, runs: range, sizes: BufferSizes
    ) -> BatchResults:
        outcomes = np.zeros(len(runs), OUTCOME)
        outcomes["run"] = runs
        for measure in MEASURES:
            outcomes[measure] = np.nan
        most_rows = len(runs) * (experiment.last_generation + 1)
        return cls(
            seed=seed,
            outcomes=outcomes,
            rows=np.empty(min(most_rows, sizes.history_rows), HISTORY),
            row_starts=np.zeros(len(runs) + 1, np.int64),
            codes=np.empty(sizes.program_codes, CODE),
            code_starts=np.zeros(len(runs) + 1, np.int64),
            cursor=np.zeros(1, CURSOR),
            pauses=bool(experiment.fitting or experiment.keeps_front),
        )

    def with_more_rows(self) -> BatchResults:
        return self._replace(rows=np.concatenate([self.rows, self.rows]))

    def with_more_codes(self) -> BatchResults:
        return self._replace(codes=np.concatenate([self.codes, self.codes]))

    def finished_runs(self) -> FinishedRuns:
        outcomes = self.outcomes[: self.cursor["finished"][0]]
        return FinishedRuns(
            outcomes=outcomes,
            histories=_split(self.rows, self.row_starts[: len(outcomes) + 1]),
            programs=_split(self.codes, self.code_starts[: len(outcomes) + 1]),
        )


def _split(values: Array, starts: Array) -> list[Array]:
    return [values[start:stop] for start, stop in pairwise(starts.tolist())]


def do_runs(state: RunState, results: BatchResults) -> int:
    """Continue the batch until it is done or has to stop. Return a status from `state.py`."""
    cursor = results.cursor[0]
    while cursor.finished < len(results.outcomes):
        if cursor.finished == cursor.prepared:
            return UNPREPARED
        if cursor.started == cursor.finished:
            cursor.clock = thread_seconds()
            start_run(state, results.seed, results.outcomes[cursor.started].run)
            cursor.started += 1
        first_row = results.row_starts[cursor.finished]
        status = evolve(state, results.rows[first_row:])
        if status != FINISHED:
            return status
        if results.pauses and not cursor.may_record:
            return EVOLVED
        if not _record_program(state, results):
            return PROGRAMS_FULL
        _record_outcome(state, results)
        if state.population.cancelled[0]:  # Its scoring may have been cut short.
            return CANCELLED
        results.row_starts[cursor.finished + 1] = first_row + state.progress[0].rows
        if results.pauses:
            return RECORDED
        cursor.finished += 1
    return FINISHED


@kernel
def _record_program(state: RunState, results: BatchResults) -> bool:
    """Store the run's best program. Return False if there is no room for it."""
    place = results.cursor[0].finished
    end = state.genomes.write_best(results.codes, results.code_starts[place])
    results.code_starts[place + 1] = end
    return end >= 0


@kernel
def _record_outcome(state: RunState, results: BatchResults) -> None:
    progress, cursor, scoring = state.progress[0], results.cursor[0], state.scoring
    outcome, cost, population = results.outcomes[cursor.finished], scoring.cost[0], state.population
    outcome.solved, outcome.generation = progress.solved, progress.generation
    outcome.individuals = cost.individuals
    outcome.goal_only = cost.individuals - progress.early_individuals
    outcome.adjusted = cost.cases / scoring.goal_cases
    outcome.best_fitness, outcome.best_hits = progress.best_error, progress.best_hits
    outcome.best_size = state.genomes.best_size()
    state.genomes.recall_best(population)
    programs = state.genomes.programs_of(population)
    scoring.evaluator.measure(programs, population, scoring.cases, outcome)
    outcome.cpu_seconds = thread_seconds() - cursor.clock
