"""The compiled engine, loaded when it is first needed and on the thread that needs it."""

from threading import get_ident

from gpengine.cancellation import Cancellation
from gpengine.settings.experiment import Experiment
lazy from gpengine.run.batch import Batch


class Engine:
    def __init__(self) -> None:
        self._compiling_threads: set[int] = set()

    @property
    def is_compiling(self) -> bool:
        return bool(self._compiling_threads)

    def prepare(
        self, experiment: Experiment, seed: int, runs: range, cancellation: Cancellation
    ) -> Batch:
        """A batch that is ready to run. With a cold cache the first of a kind takes seconds."""
        batch, thread = Batch(experiment, seed, runs, cancellation), get_ident()
        try:
            batch.compile(on_compile=lambda: self._compiling_threads.add(thread))
        finally:
            self._compiling_threads.discard(thread)
        return batch

    def warm_up(self) -> None:
        example = Experiment.checked({"name": "warm-up", "problem": "even-2-parity"})
        self.prepare(example, 0, range(0), Cancellation())


# Machine code belongs to the process, so there is one of these.
ENGINE = Engine()
