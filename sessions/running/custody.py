"""Watching a session's file: who writes it, who wants to, and whether it is still there."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from threading import Event, Thread
from typing import NamedTuple

from platformdirs import user_state_path

from gpengine import InputError
from sessions.session import Session
from sessions.storage import SUFFIX

LOOK_SECONDS = 0.25
LOOKS_FOR_A_RATE = 40
LONGEST_STEM = 50  # So that a rescue copy's name is never too long.


class Custody:
    def __init__(self, session: Session, hand_over: Callable[[], None]) -> None:
        self._session, self._hand_over = session, hand_over
        self._counts: deque[tuple[float, int]] = deque(maxlen=LOOKS_FOR_A_RATE)
        self._closed = Event()
        self.on_change: Callable[[], object] = lambda: None
        self.has_other_writer = False
        self.trouble: str | None = None
        self.runs_per_second: float | None = None  # The other writer's.
        if session.path:
            self.look()
            Thread(target=self._keep_looking, name="gptui custody", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def look(self) -> None:
        database = self._session.database
        try:
            if database.is_writer and database.lock and database.lock.is_asked_for:
                self._hand_over()
            self.has_other_writer = self._session.follow()
            database.require_in_place()
            self.trouble = None
        except InputError as error:
            self.trouble = str(error)
        self.runs_per_second = self._rate() if self.has_other_writer else None

    def _keep_looking(self) -> None:
        before = None
        while not self._closed.wait(LOOK_SECONDS):
            self.look()
            followed = None if self._session.database.is_writer else id(self._session.experiments)
            if (
                now := (self.has_other_writer, self.trouble, followed, not self.runs_per_second)
            ) != before:
                before = now
                self.on_change()

    def _rate(self) -> float | None:
        saved = sum(each.saved for each in self._session.experiments.values())
        self._counts.append((now := time.monotonic(), saved))
        then, earlier = self._counts[0]
        return (saved - earlier) / (now - then) if saved > earlier else None


class Rescue(NamedTuple):
    """What became of a session that could not be saved in its own file."""

    cause: str
    copy: Path | None
    is_whole: bool  # Whether the copy has every finished run.

    def describe(self) -> str:
        if self.is_whole:
            return f"{self.cause}. All its finished runs are now in {self.copy}"
        if self.copy:
            return f"{self.cause}. It is copied to {self.copy}, but its latest runs are NOT SAVED"
        return f"{self.cause}. No copy could be made anywhere, so what is not in its file is lost"


def rescue(session: Session, save_runs: Callable[[], None], cause: str) -> Rescue:
    """Copy the session to the first folder that takes it, and save the waiting runs there."""
    path, copy = session.path or Path("session"), None
    stem = path.stem[:LONGEST_STEM]
    for folder in _rescue_folders(path):
        names = (folder / f"{stem}-rescued-{number}{SUFFIX}" for number in count(1))
        with suppress(Exception):  # Whatever went wrong here, the next folder may do.
            folder.mkdir(parents=True, exist_ok=True)
            session.save_as(next(name for name in names if not os.path.lexists(name)))
            incomplete, copy = copy, session.path
            if incomplete:
                incomplete.unlink()
            save_runs()
            return Rescue(cause, copy, is_whole=True)
    return Rescue(cause, copy, is_whole=False)


def _rescue_folders(path: Path) -> Iterator[Path]:
    try:
        path.absolute()
    except FileNotFoundError:
        # The working folder has been deleted too, and copying has to resolve the session's path.
        with suppress(OSError):
            os.chdir(Path.home())
    else:
        yield path.parent
    yield user_state_path("gptui")
    with suppress(OSError):
        yield Path(mkdtemp(prefix="gptui-"))
