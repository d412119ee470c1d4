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
        self._stale, self._fresh = asyncio.Event(), asyncio.Event()
        self._engine_notice = ""
        # Held, not queried, because a page can arrive while the screen is being taken down.
        self._status, self._table = StatusBar(), PageTable()
        self._tabs, self._save_error = Caption(id="tabs"), Caption(id="save-error")
        self._caption, self._detail = Caption(id="caption"), Caption(id="detail")
        self.view = "Live" if session.experiments else "Experiments"
        self.choices = Choices()
        self.runs_going = False

    def compose(self) -> ComposeResult:
        yield self._status
        yield self._tabs
        yield self._save_error
        yield self._caption
        yield self._table
        yield self._detail

    def on_mount(self) -> None:
        self.watch(self.app, "engine_notice", self._note_engine)
        self.run_worker(self._follow_runner())

    def on_resize(self) -> None:
        self.choose(width=self.size.width - SCROLLBAR_AND_MARGIN)

    def show_view(self, view: str) -> None:
        self.view = view
        self.screen.refresh_bindings()
        self.choose()

    def go_to(self, experiment: str) -> None:
        self._table.wanted = experiment
        self.choose(selected=experiment, baseline=None)

    def choose(self, **changes: Any) -> None:
        """Change some choices, or none, and draw afresh."""
        self.choices = replace(self.choices, **changes)
        self._fresh.clear()
        self._stale.set()

    @property
    def concerned(self) -> tuple[str, ...]:
        """The experiments that the chosen row is about."""
        return self._table.concerned

    async def drawn(self) -> None:
        """Wait until the table shows the present view and choices."""
        await self._fresh.wait()

    @on(DataTable.RowHighlighted)
    def _note_selection(self) -> None:
        if self.concerned and self.concerned[-1] != self.choices.selected:
            self.choose(selected=self.concerned[-1])

    def _note_engine(self, notice: str) -> None:
        self._engine_notice = notice
        self.choose()

    async def _follow_runner(self) -> None:
        while True:
            self._stale.clear()
            view = self.view
            progress, page = await asyncio.to_thread(self._prepare, view, self.choices)
            self._draw(view, progress, page)
            if not self._stale.is_set():
                self._fresh.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self._stale.wait(), REFRESH_SECONDS if progress.running else None
                )

    def _prepare(self, view: str, choices: Choices) -> tuple[Progress, Page]:
        progress = self._runner.progress()
        return progress, self._views[view](progress, choices)

    def _draw(self, view: str, progress: Progress, page: Page) -> None:
        self._status.show(self._session.path, progress, self._engine_notice)
        tabs = (
            (f" {key} {name} ", "bold reverse" if name == view else "")
            for key, name in enumerate(self._views, start=1)
        )
        error = progress.save_error and f"{progress.save_error}. Press s to save it elsewhere."
        self._tabs.show(Text.assemble(*tabs))
        self._save_error.show(Text(error or ""))
        self._caption.show(page.caption)
        self._table.show(page)
        self._detail.show(page.detail)
        if progress.running != self.runs_going:
            self.runs_going = progress.running
            self.screen.refresh_bindings()
