"""The part of the workbench that shows a session: it asks a view for a page, and draws it."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import DataTable

from sessions import Session
from sessions.runner import Progress, Runner
from tui.page_table import PageTable
from tui.status_bar import Caption, StatusBar
from tui.views.compare import CompareView
from tui.views.experiments import experiments_page
from tui.views.live import live_page
from tui.views.page import Choices, Page, View

REFRESH_SECONDS = 0.25
SCROLLBAR_AND_MARGIN = 2


class Board(Vertical):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._views: dict[str, View] = {
            "Experiments": experiments_page,
            "Live": live_page,
            "Compare": CompareView(),
        }
        self._stale = asyncio.Event()
        self._engine_notice = ""
        self.view = "Live" if session.experiments else "Experiments"
        self.choices = Choices()
        self.runs_going = False

    def compose(self) -> ComposeResult:
        yield StatusBar(classes="bar")
        yield Caption(id="tabs")
        yield Caption(id="save-error")
        yield Caption(id="caption")
        yield PageTable()
        yield Caption(id="detail")

    def on_mount(self) -> None:
        self.watch(self.app, "engine_notice", self._note_engine)
        self.run_worker(self._follow_runner())

    def on_resize(self) -> None:
        self.choose(width=self.size.width - SCROLLBAR_AND_MARGIN)

    def show_view(self, view: str) -> None:
        self.view = view
        self.screen.refresh_bindings()
        self.choose()

    def choose(self, **changes: Any) -> None:
        """Change some choices, or none, and draw afresh."""
        self.choices = replace(self.choices, **changes)
        self._stale.set()

    async def current_page(self) -> Page:
        return (await asyncio.to_thread(self._prepare, self.view, self.choices))[1]

    @on(DataTable.RowHighlighted)
    def _note_selection(self) -> None:
        selected = self.query_one(PageTable).selected
        if selected and selected != self.choices.selected:
            self.choose(selected=selected)

    def _note_engine(self, notice: str) -> None:
        self._engine_notice = notice
        self.choose()

    async def _follow_runner(self) -> None:
        while True:
            self._stale.clear()
            view = self.view
            progress, page = await asyncio.to_thread(self._prepare, view, self.choices)
            self._draw(view, progress, page)
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self._stale.wait(), REFRESH_SECONDS if progress.running else None
                )

    def _prepare(self, view: str, choices: Choices) -> tuple[Progress, Page]:
        progress = self._runner.progress()
        return progress, self._views[view](progress, choices)

    def _draw(self, view: str, progress: Progress, page: Page) -> None:
        self.query_one(StatusBar).show(self._session.path, progress, self._engine_notice)
        tabs = (
            (f" {key} {name} ", "bold reverse" if name == view else "")
            for key, name in enumerate(self._views, start=1)
        )
        error = progress.save_error and f"{progress.save_error}. Press s to save it elsewhere."
        self.query_one("#tabs", Caption).show(Text.assemble(*tabs))
        self.query_one("#save-error", Caption).show(Text(error or ""))
        self.query_one("#caption", Caption).show(page.caption)
        self.query_one(PageTable).show(page)
        self.query_one("#detail", Caption).show(page.detail)
        if progress.running != self.runs_going:
            self.runs_going = progress.running
            self.screen.refresh_bindings()
