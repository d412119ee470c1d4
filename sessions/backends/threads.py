"""Does batches of runs on this machine's threads."""

import time
from collections.abc import Callable

from gpengine import Experiment, InputError
from gpengine.cancellation import Cancellation
from gpengine.machine.usable_cores import usable_cores
from gpengine.settings.memory import workers_that_fit
from sessions.backends.base import BatchResult, Task
from sessions.backends.engine import ENGINE
from sessions.storage.packing import pack_runs


class ThreadBackend:
    """A back end that does each batch on the thread that calls it."""

    batch_seconds = 0.15

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self.workers: int = workers or usable_cores()
        self.options = [f"--workers={self.workers}"]

    def slots(self, experiment: Experiment) -> int:
        return min(self.workers, workers_that_fit(experiment))

    def prepare(self, task: Task, cancellation: Cancellation) -> Callable[[], BatchResult]:
        batch = ENGINE.prepare(*task, cancellation)

        def run() -> BatchResult:
            start = time.perf_counter()
            runs = pack_runs(task.experiment, batch.run())
            return BatchResult(runs, time.perf_counter() - start)

        return run

    def close(self) -> None:
        pass
