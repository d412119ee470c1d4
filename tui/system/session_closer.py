"""Closes a session so that all its finished runs are saved, in its own file or in a copy."""

from contextlib import suppress
from threading import Lock

from sessions import Session
from sessions.running.rescue import Rescue, rescue
from sessions.running.runner import Runner
from tui.system.paths import remember_session
from tui.system.signals import EXIT_LOCK


class SessionCloser:
    """Stops the runs and saves them, in a rescue copy if need be. Any thread may call it."""

    def __init__(self, session: Session, runner: Runner) -> None:
        self._session, self._runner = session, runner
        self._lock = Lock()
        self.is_closed = False
        self.rescue: Rescue | None = None  # Set only if saving in its own file failed.

    def close(self, accept_loss: bool = True) -> None:
        """Close the runner, unless runs would be lost and that is not accepted."""
        with self._lock:
            if self.is_closed:
                return
            self._save()
            if accept_loss or self.rescue is None or self.rescue.is_whole:
                self.is_closed = True
                # Closing tries to save again. If that fails, `rescue` already has the cause.
                with suppress(Exception):
                    self._runner.close()

    def _save(self) -> None:
        self.rescue = None
        try:
            # Checked first too, as slow workers could use up the time that a signal allows.
            self._session.database.require_in_place()
            self._runner.pause()
            self._session.database.require_in_place()
        except Exception as error:
            with EXIT_LOCK:
                self.rescue = rescue(self._session, self._runner.pause, cause=str(error))
                if self.rescue.copy:
                    remember_session(self.rescue.copy)
