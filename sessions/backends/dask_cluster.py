"""Does batches of runs on a Dask cluster that the user has started.

Nothing here listens on a port.
"""

import logging
import pickle
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from secrets import token_hex
from threading import Event, Lock, Thread
from typing import NamedTuple
from weakref import WeakKeyDictionary

from distributed import Client, Future, KilledWorker
from distributed.versions import VersionMismatchWarning

from gpengine import Experiment, InputError
from gpengine.attachment import Attachment
from gpengine.cancellation import Cancellation
from sessions.backends.base import BatchResult, Task
from sessions.backends.dask_worker import cancel_requests, request_for

CONNECT_SECONDS = 5
POLL_SECONDS = 0.1
RECOUNT_SECONDS = 1
# Heartbeats come every 0.5 s, or every 6 s with 1,000 workers. Dask itself goes on listing a
# silent worker for five minutes.
SILENT_SECONDS = 10
# A second batch waits at each worker, so that it does not idle while the first travels.
SLOTS_PER_WORKER = 2


class _Worker(NamedTuple):
    threads: int
    is_running: bool  # Dask pauses a worker that is short of memory.
    heartbeat: float  # By the scheduler's clock, which may differ from ours.
    heard_at: float  # When we first saw that heartbeat.


class DaskBackend:
    """A back end that sends each batch to a Dask scheduler, as one task."""

    batch_seconds = 0.5

    def __init__(self, address: str) -> None:
        self.address = address
        self._known_workers: dict[str, _Worker] = {}
        self.options = [f"--scheduler={address}"]
        self._sent: dict[Attachment, Future] = {}
        self._cancellation_ids = WeakKeyDictionary[Cancellation, str]()
        self._sending, self._closed = Lock(), Event()
        # Dask would write over the screen. What matters reaches the user as an error.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module="distributed")
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        try:
            if ":" not in address:  # With no address, Dask would start a cluster of its own.
                raise ValueError("an address is like tcp://host:8786")
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._count_workers()
        Thread(target=self._keep_counting, name="gptui census", daemon=True).start()

    @property
    def workers(self) -> int:
        """The number of threads on the workers that are running and have been heard from lately."""
        since = time.monotonic() - SILENT_SECONDS
        listed = self._known_workers.values()
        return sum(
            worker.threads for worker in listed if worker.is_running and worker.heard_at > since
        )

    def slots(self, experiment: Experiment) -> int:
        # Silent workers count too, because the batches that they hold take up slots.
        threads = sum(worker.threads for worker in self._known_workers.values())
        return SLOTS_PER_WORKER * max(threads, 1)

    def prepare(self, task: Task, cancellation: Cancellation) -> Callable[[], BatchResult | None]:
        attachments = list(map(self._send, task.experiment.attachments))
        cancellation_id = self._cancellation_ids.setdefault(cancellation, token_hex(8))
        request = pickle.dumps(request_for(task, cancellation_id))

        # A local function is pickled by value, so it does not kill a worker that lacks gptui.
        def work(*parts: bytes) -> BatchResult:
            from sessions.backends.dask_worker import run_request  # noqa: PLC0415

            return run_request(*map(pickle.loads, parts))

        def run() -> BatchResult | None:
            self._require_scheduler()
            future = self._client.submit(work, request, *attachments, pure=False)
            done = Event()
            future.add_done_callback(lambda _: done.set())
            while not done.wait(POLL_SECONDS):
                self._require_scheduler()
                if cancellation.is_cancelled:
                    future.release()
                    self._cancel(cancellation)
                    return None
            try:
                return future.result()
            except ModuleNotFoundError as error:
                raise InputError(f"a worker needs gptui installed: {error}") from None
            except KilledWorker:
                raise InputError("its batch killed several workers; they may lack memory") from None
            except CancelledError, OSError:
                raise self._lost() from None

        return run

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):
            self._client.close(timeout=0.5)

    def _send(self, attachment: Attachment) -> Future:
        """Send it once, as a task, so that the scheduler can make it again if its worker dies."""
        with self._sending:
            if attachment not in self._sent:
                self._require_scheduler()
                self._sent[attachment] = self._client.submit(
                    bytes, pickle.dumps(attachment), pure=False
                )
            return self._sent[attachment]

    def _cancel(self, cancellation: Cancellation) -> None:
        """Dask cannot interrupt a task, so the workers are told, once."""
        if cancellation_id := self._cancellation_ids.pop(cancellation, None):
            with suppress(OSError):
                self._client.run(
                    cancel_requests, cancellation_id, on_error="ignore", callback_timeout=0.5
                )

    def _keep_counting(self) -> None:
        while not self._closed.wait(RECOUNT_SECONDS):
            with suppress(Exception):  # The batches report a lost scheduler.
                self._count_workers()

    def _count_workers(self) -> None:
        listed = {}
        for address, info in self._client.scheduler_info(n_workers=-1).get("workers", {}).items():
            heartbeat, heard_at = info["last_seen"], time.monotonic()
            before = self._known_workers.get(address)
            if before and before.heartbeat == heartbeat:
                heard_at = before.heard_at
            is_running = info["status"] == "running"
            listed[address] = _Worker(info["nthreads"], is_running, heartbeat, heard_at)
        self._known_workers = listed

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> InputError:
        return InputError(f"the Dask scheduler at {self.address} has been lost")
