"""The Textual app, which opens and closes sessions and switches between their screens."""

import asyncio
import sys
import termios
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

from textual import work
from textual.app import SystemCommand
from textual.reactive import var
from textual.screen import Screen

from tui.dialogs.questions import LossWarning
from tui.framework.ordered_keys import OrderedKeysApp
from tui.screens.start import StartScreen
from tui.system.paths import last_theme, remember_theme
from tui.system.signals import exit_status, on_stop_signals
from tui.warm_up import WarmUp
lazy from gpengine import InputError
lazy from gpengine.stats import Analysis
lazy from sessions import Session, load_study
lazy from sessions.backends.base import Backend
lazy from sessions.running.rescue import Rescue
lazy from tui.actions.analyses import open_calculator
lazy from tui.screens.session import SessionScreen

RESCUE_NOTICE_SECONDS = 30
# Leaves the alternate screen, shows the cursor, and ends reports of keys, mouse, focus and pastes.
RESET_TERMINAL = "\x1b[<u\x1b[?1049l\x1b[?25h\x1b[?7h\x1b[?1000;1003;1004;1006;1015;2004l"


class GptuiApp(OrderedKeysApp):
    """Shows the start screen, or the screen of the one session that is open."""

    TITLE = "gptui"
    CSS_PATH = "gptui.tcss"

    engine_notice = var("")

    def __init__(self, session: Session | None = None, backend: Backend | None = None) -> None:
        super().__init__()
        self.animation_level = "none"  # Frames are costly over a slow SSH link.
        self._first_session = session
        self._backend = backend
        self._warm_up = WarmUp()
        self.session_screen: SessionScreen | None = None
        self._earlier_rescues: list[Rescue] = []
        if last_theme() in self.available_themes:
            self.theme = last_theme()

    def get_default_screen(self) -> Screen[None]:
        return StartScreen(self.open_session)

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        if isinstance(screen, StartScreen) or screen is self.session_screen:
            yield from screen.commands()
        yield SystemCommand("Quit (q)", "Every finished run is saved", self.action_quit)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda theme: remember_theme(theme.name))
        if self._first_session:
            self._show_session(self._first_session)
        self.call_after_refresh(self._warm_up.start)
        self._follow_warm_up()

    async def open_session(self, path: Path, study: str | None = None) -> str | None:
        """Open or create a session, and add a built-in study. Return an error message, or None."""
        async with self.holding_keys():
            await asyncio.to_thread(self._warm_up.imported.wait)
            return await self._open_session(path, study)

    async def _open_session(self, path: Path, study: str | None) -> str | None:
        def open_with_study() -> Session:
            session = Session.open(path)
            if study:
                loaded = load_study(study)
                session.add(loaded.experiments, loaded.seed)
            return session

        try:
            self._show_session(await asyncio.to_thread(open_with_study), start=bool(study))
        except InputError as error:
            return str(error)
        return None

    async def action_quit(self) -> None:
        await self._close_session(then=self.exit)

    async def action_close_session(self) -> None:
        await self._close_session(then=self._return_to_start)

    @work
    async def action_calculator(self) -> None:
        async with self.holding_keys():
            await asyncio.to_thread(self._warm_up.imported.wait)
        await open_calculator(self, Analysis())

    def close_session_now(self) -> None:
        """Close the session without asking, even if runs are lost. Any thread may call this."""
        if session_screen := self.session_screen:
            session_screen.close_session()

    @property
    def rescues(self) -> list[Rescue]:
        """What became of each session that could not be saved in its own file."""
        latest = self.session_screen.closer.rescue if self.session_screen else None
        return [*self._earlier_rescues, latest] if latest else self._earlier_rescues

    async def _close_session(self, then: Callable[[], None], accept_loss: bool = False) -> None:
        """Close the session, if there is one. If finished runs would be lost, ask first."""

        async def on_answer(leave: int | None) -> None:
            if leave:
                await self._close_session(then, accept_loss=True)

        screen = self.session_screen
        if screen is None or await asyncio.to_thread(screen.close_session, accept_loss):
            then()
        elif screen.closer.rescue and not isinstance(self.screen, LossWarning):
            screen.dashboard.request_redraw()
            # As a callback of the app, so that the answer does not depend on who asked.
            self.call_later(self.push_screen, LossWarning(screen.closer.rescue.cause), on_answer)

    def _return_to_start(self) -> None:
        if (session_screen := self.session_screen) is None:
            return
        self._earlier_rescues = self.rescues
        self._backend, self.session_screen = session_screen.runner.backend, None
        # An action may have opened another screen meanwhile.
        while session_screen in self.screen_stack:
            self.pop_screen()
        if rescue := session_screen.closer.rescue:
            self.notify(
                rescue.describe(), severity="warning", timeout=RESCUE_NOTICE_SECONDS, markup=False
            )

    def _show_session(self, session: Session, start: bool = False) -> None:
        self.session_screen = SessionScreen(session, self._backend, start)
        self.push_screen(self.session_screen)

    @work
    async def _follow_warm_up(self) -> None:
        """Keep `engine_notice` up to date until the warm-up thread ends."""
        while self._warm_up.ident is None or self._warm_up.is_alive():
            await asyncio.sleep(0.2)
            self.engine_notice = self._warm_up.notice
        self.engine_notice = ""


def run_app(session: Session | None, backend: Backend | None) -> int:
    """Run the app and return its exit status. However it ends, the finished runs are saved."""
    app = GptuiApp(session, backend)
    terminal = sys.stdin.fileno()
    terminal_modes = termios.tcgetattr(terminal)
    has_ended = Event()

    def stop(signal_number: int) -> None:
        app.close_session_now()
        app.call_later(app.exit, return_code=exit_status(signal_number))

    def rescue_notices() -> str:
        return "".join(f"gptui: {rescue.describe()}\n" for rescue in app.rescues)

    def restore_terminal() -> str:
        if has_ended.is_set():
            return ""
        with suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSANOW, terminal_modes)
        return RESET_TERMINAL + rescue_notices()

    with on_stop_signals(stop, exit_message=restore_terminal):
        try:
            app.run()
        finally:
            app.close_session_now()
            with suppress(OSError):  # The terminal may have hung up.
                print(rescue_notices(), end="", file=sys.stderr, flush=True)
            has_ended.set()
    is_all_saved = all(rescue.is_whole for rescue in app.rescues)
    return app.return_code or (0 if is_all_saved else 1)
