"""Where batches of runs are done: on this machine's threads, or on a cluster."""

import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

from gpengine import Experiment, InputError
from gpengine.cancellation import Cancellation
from gpengine.memory import workers_that_fit
from gpengine.usable_cores import usable_cores
from sessions.running.engine import ENGINE
from sessions.running.schedule import Task
from sessions.storage.details import PackedRuns, pack_runs
lazy from sessions.running.cluster import Cluster


class Done(NamedTuple):
    runs: PackedRuns
    seconds: float


class Place(Protocol):
    batch_seconds: float
    options: list[str]  # Those that choose it on the command line.

    @property
    def workers(self) -> int: ...

    def slots(self, experiment: Experiment) -> int:
        """How many batches of it to have under way at once."""

    def prepare(self, task: Task, cancellation: Cancellation) -> Callable[[], Done | None]:
        """Preparing may be slow. What it returns ends soon after a cancellation."""

    def close(self) -> None: ...


class Threads:
    batch_seconds = 0.15

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self.workers: int = workers or usable_cores()
        self.options = [f"--workers={self.workers}"]

    def slots(self, experiment: Experiment) -> int:
        return min(self.workers, workers_that_fit(experiment))

    def prepare(self, task: Task, cancellation: Cancellation) -> Callable[[], Done]:
        batch = ENGINE.prepare(*task, cancellation)

        def run() -> Done:
            start = time.perf_counter()
            runs = pack_runs(task.experiment.name, batch.run())
            return Done(runs, time.perf_counter() - start)

        return run

    def close(self) -> None:
        pass


def open_place(workers: int | None, scheduler: str | None) -> Place:
    if scheduler is None:
        return Threads(workers)
    if workers:
        raise InputError("a cluster has its own workers, so give a scheduler or workers, not both")
    try:
        return Cluster(scheduler)
    except ModuleNotFoundError:
        raise InputError(
            'a cluster needs Dask: run `pip install ".[cluster]"` in a clone'
        ) from None
