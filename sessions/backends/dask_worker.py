"""Runs a batch on a Dask worker, which is sent settings, data and source but no compiled code."""

from importlib.metadata import version
from socket import gethostname
from threading import Lock
from typing import NamedTuple

from gpengine import Experiment, InputError
from gpengine.attachment import Attachment
from gpengine.cancellation import Cancellation
from gpengine.machine.fingerprint import maths_fingerprint
from gpengine.plugins.declaration import LOADED_CLASSES, Declaration, Kind
from gpengine.plugins.loading import load_source
from gpengine.records import ENGINE_VERSION
from sessions.backends.base import BatchResult, Task
from sessions.backends.threads import ThreadBackend

_SOFTWARE = f"gptui {version('gptui')} with engine {ENGINE_VERSION}"
_LOADING = Lock()
_CANCELLATIONS: dict[str, Cancellation] = {}


class BatchRequest(NamedTuple):
    """A task as it is sent to a worker, with the versions that the worker must match."""

    cancellation_id: str  # By which its batches are cancelled.
    software: str
    maths: str
    settings: str
    seed: int
    start: int
    stop: int


def request_for(task: Task, cancellation_id: str) -> BatchRequest:
    settings, runs = task.experiment.model_dump_json(), task.runs
    return BatchRequest(
        cancellation_id, _SOFTWARE, maths_fingerprint(), settings, task.seed, runs.start, runs.stop
    )


def run_request(request: BatchRequest, *attachments: Attachment) -> BatchResult:
    """Check that this worker would give the same runs as the sender, and then do them.

    Workers can join at any time, so each batch is checked.
    """
    if request.software != _SOFTWARE:
        raise InputError(f"the worker on {gethostname()} has {_SOFTWARE}, not {request.software}")
    with _LOADING:
        for attachment in attachments:
            if (
                isinstance(attachment, Declaration)
                and attachment.kind is not Kind.PROBLEM
                and attachment not in LOADED_CLASSES
            ):
                load_source(attachment.origin["file"], attachment.source)
        cancellation = _CANCELLATIONS.setdefault(request.cancellation_id, Cancellation())
        by_digest = {attachment.digest: attachment for attachment in attachments}
        experiment = Experiment.model_validate_json(request.settings, context=by_digest)
    if experiment.depends_on_maths and request.maths != maths_fingerprint():
        raise InputError(
            f"the worker on {gethostname()} has another maths library or processor, which would "
            "change these runs; start gptui on a machine like the workers"
        )
    task = Task(experiment, request.seed, range(request.start, request.stop))
    return ThreadBackend(1).prepare(task, cancellation)()


def cancel_requests(cancellation_id: str) -> None:
    """Cancel this worker's batches from one worker pool, including any that arrive later."""
    _CANCELLATIONS.setdefault(cancellation_id, Cancellation()).cancel()
