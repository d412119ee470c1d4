"""Imports the slow libraries and compiles the engine while the first screen is shown."""

from importlib import import_module
from threading import Event, Thread

lazy from sessions.backends.engine import ENGINE
lazy from tui.progress_text import COMPILING


class WarmUp(Thread):
    """A thread that imports the session screen, and then loads or compiles the engine."""

    def __init__(self) -> None:
        super().__init__(name="gptui warm-up", daemon=True)
        # Wait for this before importing: two threads that import at once can see partial modules.
        self.imported = Event()

    def run(self) -> None:
        try:
            import_module("tui.screens.session")
        finally:
            self.imported.set()
        ENGINE.warm_up()

    @property
    def notice(self) -> str:
        """What the user should be told is going on, if anything."""
        if not self.imported.is_set():
            return ""
        return COMPILING if ENGINE.is_compiling else ""
