"""The app: a start screen, and a workbench for the session that is open."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from textual import work
from textual.app import SystemCommand
from textual.reactive import var
from textual.screen import Screen

from tui.ordered_keys import OrderedKeysApp
from tui.paths import last_theme, note_theme
from tui.signals import exit_status, on_stop_signals
from tui.start import StartScreen
from tui.warm_up import WarmUp
lazy from gpengine import InputError
lazy from gpengine.stats import Analysis
lazy from sessions import Session, load_study
lazy from sessions.running.places import Place
lazy from tui.actions.analyses import open_calculator
lazy from tui.workbench import Workbench


class GptuiApp(OrderedKeysApp):
    TITLE = "gptui"
    CSS_PATH = "gptui.tcss"

    engine_notice = var("")

    def __init__(self, session: Session | None = None, place: Place | None = None) -> None:
        super().__init__()
        self.animation_level = "none"  # Every frame has to cross the link.
        self._first_session = session
        self._place = place
        self._warm_up = WarmUp()
        self.workbench: Workbench | None = None
        if last_theme() in self.available_themes:
            self.theme = last_theme()

    def get_default_screen(self) -> Screen[None]:
        return StartScreen(self.open_session)

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        if isinstance(screen, StartScreen) or screen is self.workbench:
            yield from screen.commands()
        yield SystemCommand("Quit (q)", "Every finished run is saved", self.action_quit)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda theme: note_theme(theme.name))
        if self._first_session:
            self._show_session(self._first_session)
        self.call_after_refresh(self._warm_up.start)
        self.run_worker(self._follow_warm_up())

    async def open_session(self, path: Path, study: str | None = None) -> str | None:
        """Open or create a session, add a built-in study, and return any trouble."""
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
        if self.workbench is None or await self.workbench.try_to_close():
            self.exit()

    async def action_close_session(self) -> None:
        if self.workbench and await self.workbench.try_to_close():
            self._place, self.workbench = self.workbench.runner.place, None
            self.pop_screen()

    @work
    async def action_calculator(self) -> None:
        async with self.holding_keys():
            await asyncio.to_thread(self._warm_up.imported.wait)
        await open_calculator(self, Analysis())

    def close_session_now(self) -> None:
        if self.workbench:
            self.workbench.close_now()

    def _show_session(self, session: Session, start: bool = False) -> None:
        self.workbench = Workbench(session, self._place, start)
        self.push_screen(self.workbench)

    async def _follow_warm_up(self) -> None:
        while self._warm_up.ident is None or self._warm_up.is_alive():
            await asyncio.sleep(0.2)
            self.engine_notice = self._warm_up.notice
        self.engine_notice = ""


def run_app(session: Session | None, place: Place | None) -> int:
    """Return the exit status. However the app ends, the finished runs are saved."""
    app = GptuiApp(session, place)

    def stop(signal_number: int) -> None:
        app.close_session_now()
        app.call_later(app.exit, return_code=exit_status(signal_number))

    with on_stop_signals(stop):
        try:
            app.run()
        finally:
            app.close_session_now()
    return app.return_code or 0
