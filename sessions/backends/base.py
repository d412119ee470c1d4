"""The back-end interface: what does a batch of runs for the worker pool."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from gpengine.cancellation import Cancellation
from gpengine.settings.experiment import Experiment
from sessions.storage.packing import PackedRuns


class Task(NamedTuple):
    """Some runs of one experiment, to be done as one batch."""

    experiment: Experiment
    seed: int
    runs: range


class BatchResult(NamedTuple):
    runs: PackedRuns
    seconds: float


class Backend(Protocol):
    batch_seconds: float  # How long a batch should take, for its overhead to be small.
    options: list[str]  # Those that choose it on the command line.

    @property
    def workers(self) -> int: ...

    def slots(self, experiment: Experiment) -> int:
        """How many batches of it to have under way at once."""

    def prepare(self, task: Task, cancellation: Cancellation) -> Callable[[], BatchResult | None]:
        """Preparing may be slow. What it returns ends soon after a cancellation."""

    def close(self) -> None: ...
