"""Defines the back-end interface, through which the worker pool has batches of runs done."""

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
    """The finished runs of a batch, and the time that it took."""

    runs: PackedRuns
    seconds: float


class Backend(Protocol):
    """Somewhere that runs can be done, such as this machine's threads or a cluster."""

    batch_seconds: float  # How long a batch should take, for its overhead to be small.
    options: list[str]  # The command-line options that choose this back end.

    @property
    def workers(self) -> int: ...

    def slots(self, experiment: Experiment) -> int:
        """Return how many batches of this experiment to have under way at once."""

    def prepare(self, task: Task, cancellation: Cancellation) -> Callable[[], BatchResult | None]:
        """Return a function that does the batch, and that ends soon after a cancellation.

        Preparing may be slow.
        """

    def close(self) -> None: ...
