"""The main widget of the session screen: the status bar, the tabs and the current page."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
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
BYTES_PER_SECOND = 12_000  # A page that changes much is refreshed less often, for slow links.


class Drawing(NamedTuple):
    """One frame of the dashboard, prepared on a thread and ready to show."""

    progress: Progress
    page: Page
    strips: list[Strip]
    top: int  # The first row of the table that is visible.
    error: Exception | None  # What kept the page from being laid out.


class Dashboard(Vertical):
    """Holds the current view and its options, and redraws as they or the session change."""

    app = getters.app(GuardedApp)

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._stale = asyncio.Event()  # Set when a redraw is wanted.
        self._fresh = asyncio.Event()  # Set when the page matches the view and the options.
        self._engine_notice = ""
        self._status, self._lines = StatusBar(), LineDisplay()
        self._panes = {view: panes[0] for view, panes in VIEWS.items()}
        self._cursor = self._top = 0
        self.page = Page(Text())
        self.view = "Live" if session.experiments else "Experiments"
        self.options = ViewOptions()
        self.has_active_runs = False
        self.is_following = runner.watcher.has_other_writer  # Another gptui does the runs.

    def compose(self) -> ComposeResult:
        yield self._status
        yield self._lines

    def on_mount(self) -> None:
        self._runner.watcher.on_change = lambda: self.call_later(self._stale.set)
        self.watch(self.app, "engine_notice", self._show_engine_notice)
        self.app.theme_changed_signal.subscribe(
            self, lambda _: self.call_after_refresh(self.request_redraw)
        )

    def on_resize(self) -> None:
        self.set_options(width=self.size.width - MARGINS, height=self.size.height - 1)
        if not any(worker.node is self for worker in self.workers):
            self._redraw_loop()

    @property
    def pane(self) -> Pane:
        return self._panes[self.view]

    @property
    def row(self) -> Row:
        """The row under the cursor, or an empty row if the page has none."""
        return self.page.row_at(self._cursor) if self.page.rows else Row(())

    def state(self) -> ViewState:
        """A snapshot of the session's progress and the view options."""
        return ViewState(self._session, self._runner.progress(), self.options)

    def show_view(self, view: str, pane: Pane | None = None) -> None:
        """Switch to a view, at the given pane or else the one that it last showed."""
        self.view, self._panes[view] = view, pane or self._panes[view]
        self.screen.refresh_bindings()
        self.request_redraw()

    def move(self, rows: int) -> None:
        """Move the cursor down by so many rows, or up if negative."""
        if self.page.rows:
            self._cursor = min(max(self._cursor + rows, 0), self.page.rows - 1)
            self.set_options(selected=self.row.names[-1], run=self.row.run)

    def set_options(self, **changes: Any) -> None:
        """Change some fields of the view options, and redraw."""
        self.options = replace(self.options, **changes)
        self.request_redraw()

    def request_redraw(self) -> None:
        self._fresh.clear()
        self._stale.set()

    async def drawn(self) -> None:
        """Wait until the page on screen matches the current view and options."""
        await self._fresh.wait()

    @on(MouseScrollDown)
    @on(MouseScrollUp)
    def _scroll_rows(self, event: MouseScrollDown | MouseScrollUp) -> None:
        self.move(1 if isinstance(event, MouseScrollDown) else -1)

    def _show_engine_notice(self, notice: str) -> None:
        self._engine_notice = notice
        self.request_redraw()

    @work
    async def _redraw_loop(self) -> None:
        """Redraw whenever that is requested, and at intervals while the page is changing."""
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
        """Draw the page. Return the seconds until the next redraw, or None if none is needed."""
        highlight = self._lines.get_component_rich_style("line-display--cursor").background_style
        drawing = await asyncio.to_thread(self._prepare, self.view, self.pane, highlight)
        if drawing.error:
            self.app.report_error(drawing.error)
        if not self._stale.is_set():
            self.page, self._cursor = drawing.page, drawing.page.selected_index
        pause = max(REFRESH_SECONDS, self._draw(drawing) / BYTES_PER_SECOND)
        return pause if drawing.progress.running or drawing.page.is_partial else None

    def _prepare(self, view: str, pane: Pane, highlight: Style) -> Drawing:
        """Compute the page and lay it out. This runs on a thread."""
        state = self.state()
        width = state.options.width + MARGINS
        header = tab_lines(view, pane, state.options)
        if save_error := state.progress.save_error:
            warning = Text(f"{save_error}. Press s to save it elsewhere.", "bold red")
            header += wrapped(warning, width)
        height = state.options.height - len(header)
        fit = partial(lay_out, width=width, height=height, top=self._top, highlight=highlight)
        failure = None
        try:
            page = pane.page_of(state)
            lines, top = fit(page)
        except InputError as error:
            page = Page(Text(f"\nNothing to show: {error}."))
            lines, top = fit(page)
        except Exception as error:
            failure = error
            page = Page(Text("\nThis page cannot be shown, because of an error."))
            lines, top = fit(page)
        return Drawing(state.progress, page, as_strips(header + lines), top, failure)

    def _draw(self, drawing: Drawing) -> int:
        """Show a prepared frame. Return about how many bytes that sends to the terminal."""
        self._top = drawing.top
        self._status.show(self._session.path, drawing.progress, self._engine_notice)
        activity = drawing.progress.running, drawing.progress.has_other_writer
        if activity != (self.has_active_runs, self.is_following):
            self.has_active_runs, self.is_following = activity
            self.screen.refresh_bindings()
        return self._lines.show(drawing.strips)
