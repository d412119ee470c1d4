"""Defines `Action`, a command bound to a key, and the `ActionContext` that it works with."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from textual.screen import Screen

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Session
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document
from sessions.running.runner import Runner
from sessions.storage.lock import InUseError
from tui.dialogs.document import DocumentScreen
from tui.framework.ordered_keys import OrderedKeysApp
from tui.widgets.dashboard import Dashboard


@dataclass
class ActionContext:
    """What every action is given: the open session, its runner and dashboard, and helpers."""

    app: OrderedKeysApp
    session: Session
    runner: Runner
    dashboard: Dashboard
    paused: bool  # If not, new work starts as soon as it is added.

    @property
    def workers(self) -> int:
        return self.runner.backend.workers or 1

    @property
    def analysis(self) -> Analysis:
        return self.dashboard.options.analysis

    @property
    def selected_names(self) -> tuple[str, ...]:
        """The selected experiment's name. In the forest plot, its baseline's name comes first."""
        names = self.dashboard.row.names
        if not names:
            raise InputError("There is no row to work on yet.")
        return names

    @property
    def selected(self) -> StoredExperiment:
        """The selected experiment. Of a pair, it is the candidate."""
        return self.session.experiments[self.selected_names[-1]]

    @property
    def has_runs_to_do(self) -> bool:
        return any(stored.has_runs_to_do for stored in self.session.experiments.values())

    async def ask[Answer](self, screen: Screen[Answer | None]) -> Answer | None:
        """Show a dialog or a form, and return its answer, or None if it is cancelled."""
        return await self.app.push_screen_wait(screen)

    def show_document(self, title: str, compute: Callable[[], Document]) -> None:
        """Open a screen that computes a document and shows it."""
        self.app.push_screen(DocumentScreen(title, compute))

    def notify(self, message: str) -> None:
        self.app.notify(message, markup=False)

    async def run_blocking[Answer](self, job: Callable[..., Answer], *arguments: Any) -> Answer:
        """Run a job that may wait for the disk or the workers on a thread, holding back keys."""
        async with self.app.holding_keys():
            try:
                return await asyncio.to_thread(job, *arguments)
            except InUseError as error:
                raise InputError(f"{error}. Press d to take it over.") from None

    async def replan(self, change: Callable[..., object], *arguments: Any) -> None:
        """Like `add_work`, for a change to runs that the workers may already have been given."""

        def pause_and_change() -> None:
            self.runner.pause()
            change(*arguments)

        await self.add_work(pause_and_change)

    async def add_work(self, add: Callable[..., object], *arguments: Any) -> None:
        """Call `add` to change the session, and then start the runner unless it is paused."""

        def add_and_run() -> None:
            try:
                add(*arguments)
            finally:
                if not self.paused:
                    self.runner.start()

        await self.run_blocking(add_and_run)


class Action(NamedTuple):
    """A command bound to a key.

    One table of these gives the key bindings, the footer, the help and the command palette.
    """

    key: str  # With none, it is only in the command palette.
    label: str
    description: str
    handler: Callable[[ActionContext], Awaitable[None] | None]
    views: Collection[str] = ()  # The views in which it works. Empty means all.
    in_footer: Collection[str] = ()  # The views in which even a narrow footer lists it.
    when: Callable[[ActionContext], bool] = lambda _: True  # Whether it applies just now.
