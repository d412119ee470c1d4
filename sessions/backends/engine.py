"""Loads the compiled engine when it is first needed, on the thread that needs it."""

from threading import get_ident

from gpengine.cancellation import Cancellation
from gpengine.settings.experiment import Experiment
lazy from gpengine.run.batch import Batch


class Engine:
    """Prepares batches of runs, and knows whether any thread is compiling."""

    def __init__(self) -> None:
        self._compiling_threads: set[int] = set()

    @property
    def is_compiling(self) -> bool:
        return bool(self._compiling_threads)

    def prepare(
        self, experiment: Experiment, seed: int, runs: range, cancellation: Cancellation
    ) -> Batch:
        """Return a batch ready to run. With a cold cache the first of a kind takes seconds."""
        batch, thread = Batch(experiment, seed, runs, cancellation), get_ident()
        try:
            batch.compile(on_compile=lambda: self._compiling_threads.add(thread))
        finally:
            self._compiling_threads.discard(thread)
        return batch

    def warm_up(self) -> None:
        """Load or compile the code for a simple problem, so that a first run starts sooner."""
        example = Experiment.checked({"name": "warm-up", "problem": "even-2-parity"})
        self.prepare(example, 0, range(0), Cancellation())


# Machine code belongs to the process, so there is one of these.
ENGINE = Engine()
