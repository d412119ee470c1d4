"""Watching a session's file: who writes it, who wants to, and whether it is still there."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Event, Thread

from platformdirs import user_state_path

from gpengine import InputError
from sessions.session import Session
from sessions.storage import SUFFIX
from sessions.storage.database import SessionError

LOOK_SECONDS = 0.25
LOOKS_FOR_A_RATE = 40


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


def rescue(session: Session) -> Path | None:
    """If the file has been moved or deleted, save all that it held under a new name."""
    try:
        session.database.require_in_place()
    except SessionError:
        assert session.path
        stem, folders = session.path.stem, (session.path.parent, user_state_path("gptui"))
        for folder in folders:
            names = (folder / f"{stem}-rescued-{number}{SUFFIX}" for number in count(1))
            with suppress(OSError, SessionError):
                folder.mkdir(parents=True, exist_ok=True)
                session.save_as(next(name for name in names if not name.exists()))
                return session.path
    return None
