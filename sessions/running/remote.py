"""What a cluster's worker does. It is sent settings, data and source, never compiled code."""

from importlib.metadata import version
from socket import gethostname
from threading import Lock
from typing import NamedTuple

from gpengine import Experiment, InputError
from gpengine.attachment import Attachment
from gpengine.cancellation import Cancellation
from gpengine.fingerprint import depends_on_maths, maths_fingerprint
from gpengine.plugins.declaration import RECORDS, Declaration, Kind
from gpengine.plugins.loading import load_source
from gpengine.records import ENGINE_VERSION
from sessions.running.places import Done, Threads
from sessions.running.schedule import Task

_SOFTWARE = f"gptui {version('gptui')} with engine {ENGINE_VERSION}"
_LOADING = Lock()
_CANCELLATIONS: dict[str, Cancellation] = {}


class Order(NamedTuple):
    crew: str  # By which its batches are cancelled.
    software: str
    maths: str
    settings: str
    seed: int
    start: int
    stop: int


def order_for(task: Task, crew: str) -> Order:
    settings, runs = task.experiment.model_dump_json(), task.runs
    return Order(crew, _SOFTWARE, maths_fingerprint(), settings, task.seed, runs.start, runs.stop)


def do_order(order: Order, *attachments: Attachment) -> Done:
    """Workers can join at any time, so each batch is checked."""
    if order.software != _SOFTWARE:
        raise InputError(f"the worker on {gethostname()} has {_SOFTWARE}, not {order.software}")
    with _LOADING:
        for each in attachments:
            if (
                isinstance(each, Declaration)
                and each.kind is not Kind.PROBLEM
                and each not in RECORDS
            ):
                load_source(each.origin["file"], each.source)
        cancellation = _CANCELLATIONS.setdefault(order.crew, Cancellation())
        by_digest = {each.digest: each for each in attachments}
        experiment = Experiment.model_validate_json(order.settings, context=by_digest)
    if depends_on_maths(experiment) and order.maths != maths_fingerprint():
        raise InputError(
            f"the worker on {gethostname()} has another maths library or processor, which would "
            "change these runs; start gptui on a machine like the workers"
        )
    task = Task(experiment, order.seed, range(order.start, order.stop))
    return Threads(1).prepare(task, cancellation)()


def cancel_orders(crew: str) -> None:
    _CANCELLATIONS.setdefault(crew, Cancellation()).cancel()
