"""What an action is, and what it has to work with."""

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
    app: OrderedKeysApp
    session: Session
    runner: Runner
    dashboard: Dashboard
    paused: bool

    @property
    def workers(self) -> int:
        return self.runner.backend.workers or 1

    @property
    def analysis(self) -> Analysis:
        return self.dashboard.choices.analysis

    @property
    def names(self) -> tuple[str, ...]:
        """The chosen experiment or, in the forest plot, its baseline and then it."""
        if not (names := self.dashboard.row.concerned):
            raise InputError("There is no row to work on yet.")
        return names

    @property
    def chosen(self) -> StoredExperiment:
        return self.session.experiments[self.names[-1]]

    @property
    def has_runs_to_do(self) -> bool:
        return any(stored.has_runs_to_do for stored in self.session.experiments.values())

    async def ask[Answer](self, screen: Screen[Answer | None]) -> Answer | None:
        return await self.app.push_screen_wait(screen)

    def read(self, title: str, compute: Callable[[], Document]) -> None:
        self.app.push_screen(DocumentScreen(title, compute))

    def say(self, message: str) -> None:
        self.app.notify(message, markup=False)

    async def attempt[Answer](self, job: Callable[..., Answer], *arguments: Any) -> Answer:
        """Do something that may wait for the disk or the workers. The next key waits for it."""
        async with self.app.holding_keys():
            try:
                return await asyncio.to_thread(job, *arguments)
            except InUseError as error:
                raise InputError(f"{error}. Press d to take it over.") from None

    async def add_work(self, add: Callable[..., object], *arguments: Any) -> None:
        def add_and_run() -> None:
            try:
                add(*arguments)
            finally:
                if not self.paused:
                    self.runner.start()

        await self.attempt(add_and_run)


class Action(NamedTuple):
    """One table of these gives the keys, the footer, the help and the command palette."""

    key: str
    label: str
    description: str
    use: Callable[[ActionContext], Awaitable[None] | None]
    views: Collection[str] = ()  # Where it works. Empty is everywhere.
    in_footer: Collection[str] = ()  # Where a narrow footer has room for it.
    when: Callable[[ActionContext], bool] = lambda _: True
