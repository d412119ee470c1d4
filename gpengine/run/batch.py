"""Executes a batch of runs: allocates buffers, calls the compiled code, and grows full buffers."""

from collections.abc import Callable
from typing import Any, cast

from gpengine.cancellation import Cancellation
from gpengine.compiler.entry_points import compiled
from gpengine.plugins.faults import reporting_plugin_errors
from gpengine.problems.evaluation.buffer_sizes import DEFAULT_SIZES, BufferSizes
from gpengine.problems.regression.linear_baseline import add_linear_baseline
from gpengine.records import Array, FinishedRuns, FrontMember
from gpengine.run.assembly import allocate_state, with_more_nodes
from gpengine.run.entry import BatchResults, do_runs
from gpengine.run.finishing import finish_model, pareto_front
from gpengine.run.state import (
    EVOLVED,
    HISTORY_FULL,
    NODES_FULL,
    PROGRAMS_FULL,
    RECORDED,
    UNPREPARED,
)
from gpengine.settings.experiment import Experiment


class Batch:
    """A range of runs of one experiment. Each depends only on the settings, seed and run number."""

    def __init__(
        self,
        experiment: Experiment,
        seed: int,
        runs: range,
        cancellation: Cancellation | None = None,
        sizes: BufferSizes = DEFAULT_SIZES,
    ) -> None:
        self._experiment = experiment
        self._runs = runs
        self._sizes = sizes
        with reporting_plugin_errors(experiment.plugins):
            self.state = allocate_state(experiment, cancellation or Cancellation(), sizes)
        self._results = BatchResults.allocate(experiment, seed, runs, sizes)
        self._programs: list[Array] = []
        self._fronts: dict[int, list[FrontMember]] = {}

    def compile(self, on_compile: Callable[[], None]) -> None:
        """Load the machine code for this batch, and call back if it has to be compiled first."""
        with reporting_plugin_errors(self._experiment.plugins):
            compiled(do_runs, self.state, self._results, on_compile=on_compile)

    def run(self) -> FinishedRuns:
        """Do the runs in order. If cancelled, return those that had finished."""
        with reporting_plugin_errors(self._experiment.plugins):
            status = self._go_on()
            while status == EVOLVED and self._finish_run():
                status = self._go_on()
        runs = self._results.finished_runs()
        add_linear_baseline(self._experiment.problem.instance, self._results.seed, runs.outcomes)
        if self._results.pauses:
            return runs._replace(programs=self._programs, fronts=self._fronts)
        return runs

    @property
    def individuals_so_far(self) -> int:
        """What the latest run had cost when the batch stopped."""
        return int(self.state.scoring.cost["individuals"][0])

    def _go_on(self) -> int:
        """Call the compiled code until it stops for some other reason than a lack of something."""
        handlers = {
            UNPREPARED: self._prepare_runs,
            NODES_FULL: self._grow_nodes,
            HISTORY_FULL: self._grow_histories,
            PROGRAMS_FULL: self._grow_programs,
        }
        entry = compiled(do_runs, self.state, self._results)
        while (status := entry(self.state, self._results)) in handlers:
            handlers[status]()
        return status

    def _finish_run(self) -> bool:
        """Record the models on the run's front, if any, and then its best. False if cancelled."""
        cursor, genomes = self._results.cursor[0], cast(Any, self.state.genomes)
        outcome, front = self._results.outcomes[cursor["finished"]], []
        population, progress = self.state.population, self.state.progress[0]
        keeps_front = self._experiment.keeps_front
        chosen = [
            (population.genomes[member].copy(), population.goal_error[member])
            for member in (pareto_front(population) if keeps_front else ())
        ]
        chosen.append((genomes.best[0].copy(), progress["best_error"]))
        cursor["may_record"] = True
        for genome, error in chosen:
            genomes.best[0], progress["best_error"] = genome, error
            if self._go_on() != RECORDED:
                return False
            start, stop = self._results.code_starts[cursor["finished"] :][:2]
            codes = finish_model(
                self._experiment, self.state, self._results.codes[start:stop], outcome
            )
            size, fitness, error = outcome[["best_size", "best_fitness", "best_test_error"]].item()
            front.append(FrontMember(size, fitness, error, codes.tolist()))
        self._programs.append(codes)
        if keeps_front:
            self._fronts[int(outcome["run"])] = front[:-1]
        cursor["may_record"], cursor["finished"] = False, cursor["finished"] + 1
        return True

    def _prepare_runs(self) -> None:
        prepared, evaluator = self._results.cursor["prepared"], self.state.scoring.evaluator
        waiting, problem = self._runs[prepared[0] :], self._experiment.problem.instance
        prepared += evaluator.prepare_runs(problem, self._results.seed, waiting)

    def _grow_nodes(self) -> None:
        self.state = with_more_nodes(self.state, self._experiment, self._sizes)

    def _grow_histories(self) -> None:
        self._results = self._results.with_more_rows()

    def _grow_programs(self) -> None:
        self._results = self._results.with_more_codes()
