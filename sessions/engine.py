"""The compiled engine, loaded when it is first needed and on the thread that needs it."""

from threading import Lock
from typing import TYPE_CHECKING

from gpengine.cancellation import Cancellation
from gpengine.experiment import Experiment

if TYPE_CHECKING:
    from gpengine.evolution.batch import Batch


class Engine:
    def __init__(self) -> None:
        self._lock = Lock()
        self.is_compiling = False

    def prepare(
        self, experiment: Experiment, seed: int, runs: range, cancellation: Cancellation
    ) -> "Batch":
        """A batch that is ready to run. With a cold cache the first takes many seconds."""
        with self._lock:
            from gpengine.evolution.batch import Batch  # Importing numba is slow.

            batch = Batch(experiment, seed, runs, cancellation)
            try:
                batch.compile(on_compile=self._note_compiling)
            finally:
                self.is_compiling = False
            return batch

    def warm_up(self) -> None:
        example = Experiment.checked({"name": "warm-up", "problem": "even-2-parity"})
        self.prepare(example, 0, range(0), Cancellation())

    def _note_compiling(self) -> None:
        self.is_compiling = True


# Machine code belongs to the process, so there is one of these.
ENGINE = Engine()
