"""The part of the session_screen that shows a session, in pages that a thread lays out."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from rich.style import Style
from rich.text import Text
from textual import getters, on, work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.events import MouseScrollDown, MouseScrollUp
from textual.strip import Strip

from gpengine import InputError
from sessions import Session
from sessions.formats.text_fitting import wrapped
from sessions.running.progress import Progress
from sessions.running.runner import Runner
from tui.framework.guarded_app import GuardedApp
from tui.views import VIEWS, Pane, tab_lines
from tui.views.page import MARGINS, Page, Row, ViewOptions, ViewState
from tui.widgets.line_display import LineDisplay, as_strips
from tui.widgets.page_layout import lay_out
from tui.widgets.status_bar import StatusBar

REFRESH_SECONDS = 0.25
BYTES_A_SECOND = 12_000  # A page that changes much is refreshed less often, for slow links.


class Drawing(NamedTuple):
    progress: Progress
    page: Page
    strips: list[Strip]
    top: int
    error: Exception | None  # What kept the page from being laid out.


class Dashboard(Vertical):
    app = getters.app(GuardedApp)

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._stale, self._fresh = asyncio.Event(), asyncio.Event()
        self._engine_notice = ""
        self._status, self._lines = StatusBar(), LineDisplay()
        self._panes = {view: panes[0] for view, panes in VIEWS.items()}
        self._cursor = self._top = 0
        self.page = Page(Text())
        self.view = "Live" if session.experiments else "Experiments"
        self.choices = ViewOptions()
        self.runs_going = False
        self.is_following = runner.watcher.has_other_writer

    def compose(self) -> ComposeResult:
        yield self._status
        yield self._lines

    def on_mount(self) -> None:
        self._runner.watcher.on_change = lambda: self.call_later(self._stale.set)
        self.watch(self.app, "engine_notice", self._note_engine)
        self.app.theme_changed_signal.subscribe(
            self, lambda _: self.call_after_refresh(self.choose)
        )

    def on_resize(self) -> None:
        self.choose(width=self.size.width - MARGINS, height=self.size.height - 1)
        if not any(worker.node is self for worker in self.workers):
            self._follow_runner()

    @property
    def pane(self) -> Pane:
        return self._panes[self.view]

    @property
    def row(self) -> Row:
        return self.page.row(self._cursor) if self.page.rows else Row(())

    def state(self) -> ViewState:
        return ViewState(self._session, self._runner.progress(), self.choices)

    def show_view(self, view: str, pane: Pane | None = None) -> None:
        self.view, self._panes[view] = view, pane or self._panes[view]
        self.screen.refresh_bindings()
        self.choose()

    def move(self, rows: int) -> None:
        if self.page.rows:
            self._cursor = min(max(self._cursor + rows, 0), self.page.rows - 1)
            self.choose(selected=self.row.concerned[-1], run=self.row.run)

    def choose(self, **changes: Any) -> None:
        """Change some choices, or none, and draw afresh."""
        self.choices = replace(self.choices, **changes)
        self._fresh.clear()
        self._stale.set()

    async def drawn(self) -> None:
        """Wait until the page is that of the present view and choices."""
        await self._fresh.wait()

    @on(MouseScrollDown)
    @on(MouseScrollUp)
    def _follow_wheel(self, event: MouseScrollDown | MouseScrollUp) -> None:
        self.move(1 if isinstance(event, MouseScrollDown) else -1)

    def _note_engine(self, notice: str) -> None:
        self._engine_notice = notice
        self.choose()

    @work
    async def _follow_runner(self) -> None:
        while True:
            self._stale.clear()
            pause: float | None = REFRESH_SECONDS
            with self.app.reporting_errors():
                pause = await self._redraw()
            if not self._stale.is_set():
                self._fresh.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stale.wait(), pause)

    async def _redraw(self) -> float | None:
        """Draw the page. Return the seconds until it is due again, or None if it is at rest."""
        highlight = self._lines.get_component_rich_style("sheet--cursor").background_style
        drawing = await asyncio.to_thread(self._prepare, self.view, self.pane, highlight)
        if drawing.error:
            self.app.report_error(drawing.error)
        if not self._stale.is_set():
            self.page, self._cursor = drawing.page, drawing.page.chosen
        pause = max(REFRESH_SECONDS, self._draw(drawing) / BYTES_A_SECOND)
        return pause if drawing.progress.running or drawing.page.is_partial else None

    def _prepare(self, view: str, pane: Pane, highlight: Style) -> Drawing:
        state = self.state()
        width, above = state.choices.width + MARGINS, tab_lines(view, pane, state.choices)
        if trouble := state.progress.save_error:
            above += wrapped(Text(f"{trouble}. Press s to save it elsewhere.", "bold red"), width)
        room = width, state.choices.height - len(above), self._top, highlight
        failure = None
        try:
            lines, top = lay_out(page := pane.page_of(state), *room)
        except InputError as error:
            lines, top = lay_out(page := Page(Text(f"\nNothing to show: {error}.")), *room)
        except Exception as error:
            failure, page = error, Page(Text("\nThis page cannot be shown, because of an error."))
            lines, top = lay_out(page, *room)
        return Drawing(state.progress, page, as_strips(above + lines), top, failure)

    def _draw(self, drawing: Drawing) -> int:
        self._top = drawing.top
        self._status.show(self._session.path, drawing.progress, self._engine_notice)
        state = drawing.progress.running, drawing.progress.has_other_writer
        if state != (self.runs_going, self.is_following):
            self.runs_going, self.is_following = state
            self.screen.refresh_bindings()
        return self._lines.show(drawing.strips)
