"""Runs worker threads that take batches from a schedule, until it is empty or they are stopped."""

from collections.abc import Callable
from threading import Condition, Thread

from gpengine.cancellation import Cancellation
from gpengine.errors import InputError
from sessions.backends.base import Backend, Task
from sessions.experiments.additions import check_engine, require_plugins
from sessions.running.schedule import Schedule
from sessions.session import Session
from sessions.storage.packing import PackedRuns

STOP_SECONDS = 1.0  # A huge generation, or a plug-in's endless loop, takes seconds.


class WorkerPool:
    """Threads that have a back end do batches, and pass the finished runs to `deliver`.

    Each thread calls `on_idle` as it ends. A pool that has been stopped cannot be started again.
    """

    def __init__(
        self, backend: Backend, deliver: Callable[[PackedRuns], None], on_idle: Callable[[], None]
    ) -> None:
        self._backend = backend
        self._deliver = deliver
        self._discards_results = False
        self._on_idle = on_idle
        self._schedule = Schedule()
        self._cancellation = Cancellation()
        self._changed = Condition()
        self._batches_running = 0
        self._most_workers = 0
        self.workers = 0
        self.failures: dict[str, str] = {}

    @property
    def is_stopped(self) -> bool:
        return self._cancellation.is_cancelled

    @property
    def is_working(self) -> bool:
        return self.workers > 0 and not self.is_stopped

    def submit(self, session: Session) -> None:
        """Schedule the session's unfinished runs, on as many workers as memory allows."""
        with self._changed:
            slots = []
            for stored in session.experiments.values():
                if not stored.has_runs_to_do or stored.name in self.failures:
                    continue
                try:
                    check_engine(stored)
                    require_plugins(stored.settings)
                    slots.append(self._backend.slots(stored.settings))
                except InputError as error:
                    self.failures = self.failures | {stored.name: str(error)}
                    continue
                missing = session.missing_runs(stored.name)
                self._schedule.include(stored.settings, stored.seed, missing)
            self._most_workers = min(slots, default=0)
            while self.workers < self._most_workers:
                self.workers += 1
                # A daemon, because nothing can interrupt a worker that is compiling.
                Thread(target=self._work, name="gptui worker", daemon=True).start()

    def stop(self) -> None:
        """Stop, and return once every finished run is delivered. Unfinished ones are dropped."""
        with self._changed:
            self._cancellation.cancel()
            self._changed.wait_for(lambda: self._batches_running == 0, STOP_SECONDS)
            self._discards_results = True

    def work_left(self) -> tuple[int, float] | None:
        """Return the runs left and one worker's seconds for them, or None if none are finishing."""
        with self._changed:
            return self._schedule.work_left()

    def _work(self) -> None:
        while task := self._next_task():
            try:
                self._run_task(task)
            except Exception as error:
                message = str(error) if isinstance(error, InputError) else repr(error)
                with self._changed:
                    self.failures = self.failures | {task.experiment.name: message}
                    self._schedule.abandon(task.experiment.name)
        self._on_idle()

    def _next_task(self) -> Task | None:
        with self._changed:
            is_wanted = not self.is_stopped and self.workers <= self._most_workers
            task = self._schedule.next_task(self._backend.batch_seconds) if is_wanted else None
            if task is None:
                self.workers -= 1
            return task

    def _run_task(self, task: Task) -> None:
        run = self._backend.prepare(task, self._cancellation)
        with self._changed:
            if self.is_stopped:
                return
            self._batches_running += 1
        result = None
        try:
            result = run()
        finally:
            with self._changed:
                if result and not self._discards_results:
                    self._deliver(result.runs)
                    self._schedule.note_done(
                        task.experiment.name, len(result.runs.outcomes), result.seconds
                    )
                self._batches_running -= 1
                self._changed.notify_all()
