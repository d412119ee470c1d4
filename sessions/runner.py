"""Doing a session's unfinished runs in the background, and saving them as they finish."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from threading import Event, RLock, Thread
from typing import Self

from loky import cpu_count

from gpengine.errors import InputError
from sessions.crew import Crew
from sessions.database import SessionError
from sessions.deciding import extend_undecided
from sessions.details import PackedRuns
from sessions.engine import ENGINE
from sessions.session import Session
from sessions.stored import Experiments

SAVE_SECONDS = 0.5


class RunError(RuntimeError):
    """Some experiments could not be run. The others have finished, and are saved."""


@dataclass(frozen=True)
class Progress:
    """One moment of a session. Every run that it counts has been saved."""

    experiments: Experiments
    running: bool
    compiling: bool
    workers: int
    runs_per_second: float | None
    seconds_left: float | None
    failures: Mapping[str, str]
    save_error: str | None

    @property
    def is_deciding(self) -> bool:
        """Whether more runs may be added to those planned, so that the time left is unknown."""
        return not all(race.is_over for race in self.experiments.races.values())

    @property
    def saved(self) -> int:
        return sum(stored.saved for stored in self.experiments.values())

    @property
    def planned(self) -> int:
        return sum(
            stored.saved if stored.cancelled else stored.settings.runs
            for stored in self.experiments.values()
        )


class Runner:
    """Any thread may call its methods. Leaving a `with` block stops the runs and saves."""

    def __init__(self, session: Session, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self._session = session
        self._workers = workers or cpu_count()
        self._control = RLock()
        self._unsaved: deque[PackedRuns] = deque()
        self._save_error: str | None = None
        self._save_now, self._idle = Event(), Event()
        self._idle.set()
        self._crew = self._new_crew()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pause()

    def start(self) -> None:
        """Start or resume, and take on whatever has been added to the session."""
        with self._control:
            self._session.require_writable()
            if self._crew.is_stopped:
                self._save()  # Or the new crew would do these runs again.
                self._crew, self._save_error = self._new_crew(), None
            extend_undecided(self._session)
            self._crew.take_on(self._session, self._workers)
            if self._idle.is_set():
                self._idle.clear()
                Thread(target=self._keep_saving, name="gptui saver", daemon=True).start()

    def pause(self) -> None:
        """Return once every finished run is saved."""
        with self._control:
            self._crew.stop()
            self._save_now.set()
            self._save()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the runs have ended, or been paused, within the time."""
        return self._idle.wait(seconds)

    def progress(self) -> Progress:
        crew, running = self._crew, not self._idle.is_set()
        workers, rate, seconds_left = crew.workers, None, None
        if workers and (work := crew.work_left()) and work[0]:
            seconds_left = work[1] / workers
            rate = work[0] / seconds_left
        return Progress(
            experiments=self._session.experiments,
            running=running and not crew.is_stopped,
            compiling=ENGINE.is_compiling,
            workers=workers,
            runs_per_second=rate,
            seconds_left=seconds_left,
            failures=crew.failures,
            save_error=self._save_error,
        )

    def raise_if_incomplete(self) -> None:
        if self._save_error:
            raise SessionError(self._save_error)
        if failures := self._crew.failures:
            lines = (f'experiment "{name}" stopped: {cause}' for name, cause in failures.items())
            raise RunError("\n".join(lines))

    def _new_crew(self) -> Crew:
        return Crew(deliver=self._unsaved.append, on_idle=self._save_now.set)

    def _keep_saving(self) -> None:
        working = True
        while working:
            self._save_now.wait(SAVE_SECONDS)
            self._save_now.clear()
            with self._control:
                working = self._crew.is_working
                try:
                    self._save()
                    if not self._crew.is_stopped and extend_undecided(self._session):
                        self._crew.take_on(self._session, self._workers)
                        working = True
                except Exception as error:  # Whatever it is, those who wait must hear of it.
                    self._save_error = str(error)
                    self._crew.stop()
                    working = False
                if not working:
                    self._idle.set()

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


def run(session: Session, workers: int | None = None) -> None:
    """Do all of the session's unfinished runs. By default every core is used."""
    with Runner(session, workers) as runner:
        runner.start()
        runner.wait()
    runner.raise_if_incomplete()
