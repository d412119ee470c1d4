"""Watches a session's file: who writes it, who wants to, and whether it is still there."""

import time
from collections import deque
from collections.abc import Callable
from threading import Event, Thread
from typing import NamedTuple

from gpengine import InputError
from sessions.session import Session

POLL_SECONDS = 0.25
POLLS_PER_RATE = 40


class _Status(NamedTuple):
    """What the screen shows of the file. A change in any of it calls for a redraw."""

    has_other_writer: bool
    trouble: str | None
    followed_snapshot: int | None
    has_rate: bool


class SessionWatcher:
    """Polls a session's file on a thread, and calls `on_change` when its status changes.

    It calls `hand_over` when another gptui asks to be the writer.
    """

    def __init__(self, session: Session, hand_over: Callable[[], None]) -> None:
        self._session, self._hand_over = session, hand_over
        self._counts: deque[tuple[float, int]] = deque(maxlen=POLLS_PER_RATE)
        self._closed = Event()
        self.on_change: Callable[[], object] = lambda: None
        self.has_other_writer = False
        self.trouble: str | None = None
        self.runs_per_second: float | None = None  # The other writer's.
        if session.path:
            self.look()
            Thread(target=self._keep_polling, name="gptui watcher", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def look(self) -> None:
        """Poll once: answer any request for the lock, and load what another writer has saved."""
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

    def _keep_polling(self) -> None:
        last_status = None
        while not self._closed.wait(POLL_SECONDS):
            self.look()
            status = self._status()
            if status != last_status:
                last_status = status
                self.on_change()

    def _status(self) -> _Status:
        is_following = not self._session.database.is_writer
        return _Status(
            has_other_writer=self.has_other_writer,
            trouble=self.trouble,
            followed_snapshot=id(self._session.experiments) if is_following else None,
            has_rate=bool(self.runs_per_second),
        )

    def _rate(self) -> float | None:
        saved = sum(stored.saved for stored in self._session.experiments.values())
        now = time.monotonic()
        self._counts.append((now, saved))
        then, earlier = self._counts[0]
        return (saved - earlier) / (now - then) if saved > earlier else None
