"""Executes a batch of runs: allocates buffers, calls the compiled code, and grows full buffers."""

from collections.abc import Callable

from gpengine.cancellation import Cancellation
from gpengine.compiler.entry_points import compiled
from gpengine.plugins.faults import reporting_plugin_errors
from gpengine.problems.evaluation.buffer_sizes import DEFAULT_SIZES, BufferSizes
from gpengine.records import FinishedRuns
from gpengine.run.assembly import allocate_state, with_more_nodes
from gpengine.run.entry import BatchResults, do_runs
from gpengine.run.state import HISTORY_FULL, NODES_FULL, PROGRAMS_FULL, UNPREPARED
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

    def compile(self, on_compile: Callable[[], None]) -> None:
        """Load the machine code for this batch, and call back if it has to be compiled first."""
        with reporting_plugin_errors(self._experiment.plugins):
            compiled(do_runs, self.state, self._results, on_compile=on_compile)

    def run(self) -> FinishedRuns:
        """Do the runs in order. If cancelled, return those that had finished."""
        handlers = {
            UNPREPARED: self._prepare_runs,
            NODES_FULL: self._grow_nodes,
            HISTORY_FULL: self._grow_histories,
            PROGRAMS_FULL: self._grow_programs,
        }
        status = UNPREPARED
        with reporting_plugin_errors(self._experiment.plugins):
            entry = compiled(do_runs, self.state, self._results)
            while status in handlers:
                handlers[status]()
                status = entry(self.state, self._results)
        return self._results.finished_runs()

    @property
    def individuals_so_far(self) -> int:
        """What the latest run had cost when the batch stopped."""
        return int(self.state.scoring.cost["individuals"][0])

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
