"""What a cluster's worker does. It is sent settings, data and source, never compiled code."""

from importlib.metadata import version
from socket import gethostname
from threading import Lock
from typing import NamedTuple

from gpengine import Experiment, InputError
from gpengine.attachment import Attachment
from gpengine.cancellation import Cancellation
from gpengine.machine.fingerprint import maths_fingerprint
from gpengine.plugins.declaration import RECORDS, Declaration, Kind
from gpengine.plugins.loading import load_source
from gpengine.records import ENGINE_VERSION
from sessions.backends.base import BatchResult, Task
from sessions.backends.threads import ThreadBackend

_SOFTWARE = f"gptui {version('gptui')} with engine {ENGINE_VERSION}"
_LOADING = Lock()
_CANCELLATIONS: dict[str, Cancellation] = {}


class BatchRequest(NamedTuple):
    pool_id: str  # By which its batches are cancelled.
    software: str
    maths: str
    settings: str
    seed: int
    start: int
    stop: int


def request_for(task: Task, pool_id: str) -> BatchRequest:
    settings, runs = task.experiment.model_dump_json(), task.runs
    return BatchRequest(
        pool_id, _SOFTWARE, maths_fingerprint(), settings, task.seed, runs.start, runs.stop
    )


def run_request(request: BatchRequest, *attachments: Attachment) -> BatchResult:
    """Workers can join at any time, so each batch is checked."""
    if request.software != _SOFTWARE:
        raise InputError(f"the worker on {gethostname()} has {_SOFTWARE}, not {request.software}")
    with _LOADING:
        for each in attachments:
            if (
                isinstance(each, Declaration)
                and each.kind is not Kind.PROBLEM
                and each not in RECORDS
            ):
                load_source(each.origin["file"], each.source)
        cancellation = _CANCELLATIONS.setdefault(request.pool_id, Cancellation())
        by_digest = {each.digest: each for each in attachments}
        experiment = Experiment.model_validate_json(request.settings, context=by_digest)
    if experiment.depends_on_maths and request.maths != maths_fingerprint():
        raise InputError(
            f"the worker on {gethostname()} has another maths library or processor, which would "
            "change these runs; start gptui on a machine like the workers"
        )
    task = Task(experiment, request.seed, range(request.start, request.stop))
    return ThreadBackend(1).prepare(task, cancellation)()


def cancel_requests(pool_id: str) -> None:
    _CANCELLATIONS.setdefault(pool_id, Cancellation()).cancel()
