"""Does a session's unfinished runs in the background, and saves them as they finish."""

from collections import deque
from contextlib import closing
from threading import Event, RLock, Thread
from typing import Self

from sessions.backends.base import Backend
from sessions.backends.choice import open_backend
from sessions.backends.engine import ENGINE
from sessions.backends.threads import ThreadBackend
from sessions.editing import record_failures, record_maths
from sessions.running.allocation import allocate_runs
from sessions.running.progress import Progress
from sessions.running.session_watcher import SessionWatcher
from sessions.running.worker_pool import WorkerPool
from sessions.session import Session
from sessions.storage.database import BusyError, SessionError
from sessions.storage.packing import PackedRuns

SAVE_SECONDS = 0.5


class RunError(RuntimeError):
    """Some runs were not done. Those that were are saved."""


class Runner:
    """Starts, pauses and saves a session's runs.

    Any thread may call its methods. Leaving a `with` block stops the runs and saves.
    """

    def __init__(self, session: Session, backend: Backend | None = None) -> None:
        self._session = session
        self.backend = backend or ThreadBackend()
        self._mutex = RLock()
        self._unsaved: deque[PackedRuns] = deque()
        self._save_error: str | None = None
        self._save_now, self._idle = Event(), Event()
        self._idle.set()
        self._pool = self._new_pool()
        self._workers_seen, self._failures_saved = 0, dict[str, str]()
        self.watcher = SessionWatcher(session, self._hand_over)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with closing(self.watcher):
            self.pause()

    def start(self) -> None:
        """Start or resume, and schedule whatever has been added to the session."""
        with self._mutex:
            self._session.claim()
            if self._pool.is_stopped or (self._pool.failures and self._idle.is_set()):
                self._save()  # Or the new pool would do these runs again.
                self._pool, self._save_error = self._new_pool(), None
            allocate_runs(self._session)
            self._session.edit(record_maths)
            if self._idle.is_set():
                self._idle.clear()
                Thread(target=self._keep_saving, name="gptui saver", daemon=True).start()
            self._submit()

    def move_to(self, backend: Backend) -> None:
        """Switch to another back end. The runs in progress are done again."""
        with self._mutex:
            was_working = self._pool.is_working
            self.pause()
            self.backend, former = backend, self.backend
            former.close()
            if was_working:
                self.start()

    def pause(self) -> None:
        """Stop the runs, and return once every finished run is saved."""
        with self._mutex:
            self._pool.stop()
            self._save_now.set()
            self._save()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the runs to end or be paused. Return whether they did within the time."""
        return self._idle.wait(seconds)

    def progress(self) -> Progress:
        pool, running = self._pool, not self._idle.is_set()
        workers = min(pool.workers, self.backend.workers)
        rate = seconds_left = None
        work = pool.work_left() if workers else None
        runs_left, worker_seconds = work or (0, 0.0)
        if runs_left:
            seconds_left = worker_seconds / workers
            rate = runs_left / seconds_left
        return Progress(
            experiments=self._session.experiments,
            running=running and not pool.is_stopped,
            compiling=ENGINE.is_compiling,
            workers=workers,
            runs_per_second=rate or self.watcher.runs_per_second,
            seconds_left=seconds_left,
            save_error=self._save_error or self.watcher.trouble,
            has_other_writer=self.watcher.has_other_writer,
        )

    def raise_if_incomplete(self) -> None:
        """Raise an error if saving failed, the session was handed over, or an experiment failed."""
        if self._save_error:
            raise SessionError(self._save_error)
        self._session.database.require_in_place()
        if not self._session.database.is_writer:
            raise RunError("stopped, because another gptui asked for the session")
        if failures := self._pool.failures:
            lines = (f'experiment "{name}" stopped: {cause}' for name, cause in failures.items())
            raise RunError("\n".join(lines))

    def _new_pool(self) -> WorkerPool:
        return WorkerPool(self.backend, deliver=self._unsaved.append, on_idle=self._save_now.set)

    def _submit(self) -> None:
        self._workers_seen = self.backend.workers
        self._pool.submit(self._session)
        failures = self._pool.failures
        self._session.edit(record_failures, failures)
        self._failures_saved = failures

    def _hand_over(self) -> None:
        """Stop and release the session's lock, because another gptui has asked for it."""
        with self._mutex:
            self.pause()
            self._session.release()

    def _keep_saving(self) -> None:
        working = True
        while working:
            self._save_now.wait(SAVE_SECONDS)
            self._save_now.clear()
            with self._mutex:
                working = self._pool.is_working
                try:
                    self._save()
                    if not self._pool.is_stopped and self._needs_resubmitting():
                        self._submit()
                        working = True
                except BusyError:  # The runs go on, and are saved when the reader has finished.
                    working = True
                except Exception as error:  # Whatever it is, those who wait must hear of it.
                    self._save_error = str(error)
                    self._pool.stop()
                    working = False
                if not working:
                    self._idle.set()

    def _needs_resubmitting(self) -> bool:
        """Allocate any more runs. Return whether the runs, workers or failures have changed."""
        return (
            allocate_runs(self._session)
            or self._workers_seen != self.backend.workers
            or self._failures_saved != self._pool.failures
        )

    def _save(self) -> None:
        """Runs leave the queue only once they are saved, so a failed save can be tried again."""
        if batches := list(self._unsaved.copy()):
            try:
                self._session.save_runs(batches)
            except SessionError as error:
                self._save_error = str(error)
                raise
            for _ in batches:
                self._unsaved.popleft()
            self._save_error = None


def run(session: Session, workers: int | None = None, scheduler: str | None = None) -> None:
    """Do all of the session's unfinished runs. By default every core is used."""
    with closing(open_backend(workers, scheduler)) as backend, Runner(session, backend) as runner:
        runner.start()
        runner.wait()
    runner.raise_if_incomplete()
