"""Ending the work on a session, so that all its finished runs are in some file."""

from contextlib import suppress
from threading import Lock

from sessions import Session
from sessions.running.rescue import Rescue, rescue
from sessions.running.runner import Runner
from tui.system.paths import note_recent
from tui.system.signals import NOT_YET


class SessionCloser:
    """Stops the runs and saves them, in a rescue copy if need be. Any thread may call it."""

    def __init__(self, session: Session, runner: Runner) -> None:
        self._session, self._runner = session, runner
        self._one_at_a_time = Lock()
        self.is_closed = False
        self.rescue: Rescue | None = None

    def close(self, accept_loss: bool = True) -> None:
        """Close the runner, unless runs would be lost and that is not accepted."""
        with self._one_at_a_time:
            if self.is_closed:
                return
            self._save()
            if accept_loss or self.rescue is None or self.rescue.is_whole:
                self.is_closed = True
                with suppress(Exception):  # It saves again, and `rescue` has the cause already.
                    self._runner.close()

    def _save(self) -> None:
        self.rescue = None
        try:
            # Checked first too, as slow workers could use up the time that a signal allows.
            self._session.database.require_in_place()
            self._runner.pause()
            self._session.database.require_in_place()
        except Exception as error:
            with NOT_YET:
                self.rescue = rescue(self._session, self._runner.pause, cause=str(error))
                if self.rescue.copy:
                    note_recent(self.rescue.copy)
