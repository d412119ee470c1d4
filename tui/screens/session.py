"""The screen of an open session. `tui.actions` says what its keys do."""

from collections.abc import Iterator
from functools import partial
from inspect import isawaitable
from typing import ClassVar

from textual import getters, work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

from gpengine import InputError
from sessions import Session
from sessions.backends.base import Backend
from sessions.running.runner import Runner
from tui.actions import ACTIONS, available, running, viewing
from tui.actions.context import Action, ActionContext
from tui.framework.ordered_keys import OrderedKeysApp
from tui.screens.help import Help
from tui.system.closing import SessionCloser
from tui.system.paths import note_recent
from tui.views import VIEWS, Pane
from tui.widgets.dashboard import Dashboard

ROOM_FOR_MORE_KEYS = 180
MOVES = {"j,down": 1, "k,up": -1, "g,home": -(10**9), "G,end": 10**9}


class SessionScreen(Screen[None]):
    app = getters.app(OrderedKeysApp)

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(n), f"view('{view}')", show=False) for n, view in enumerate(VIEWS, start=1)),
        *(Binding(keys, f"move({rows})", show=False) for keys, rows in MOVES.items()),
        Binding("ctrl+d,pagedown", "turn(1)", show=False),
        Binding("ctrl+u,pageup", "turn(-1)", show=False),
        Binding("l,right", "sideways(1)", show=False),
        Binding("h,left", "sideways(-1)", show=False),
        Binding("escape", "clear_filter", show=False),
        # Each is bound twice, because only a binding that is switched off leaves the footer.
        *(
            Binding(action.key, f"use({index}, {shown})", action.label, show=shown)
            for index, action in enumerate(ACTIONS)
            for shown in (True, False)
        ),
        Binding("colon", "app.command_palette", "All"),
        Binding("w", "app.close_session", show=False),
        Binding("question_mark", "help", "Help"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, session: Session, backend: Backend | None, start: bool) -> None:
        super().__init__()
        self.session = session
        self.runner = Runner(session, backend)
        self.dashboard = Dashboard(session, self.runner)
        self._action_context = ActionContext(
            self.app, session, self.runner, self.dashboard, paused=False
        )
        self._action_context.paused = self._action_context.has_runs_to_do and not start
        self.closer = SessionCloser(session, self.runner)

    def compose(self) -> ComposeResult:
        yield self.dashboard
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        if self.session.path:
            note_recent(self.session.path)
        if not self.session.database.is_writer:
            self._action_context.paused = True
        elif not self.session.experiments:
            self._use(running.NEW)
        elif not self._action_context.paused:
            self._use(running.RESUME)

    def on_resize(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action, parameters:
            case "use", (int(index), shown):
                it = ACTIONS[index]
                has_room = self.size.width >= ROOM_FOR_MORE_KEYS and bool(it.views or it.in_footer)
                in_footer = has_room or self.dashboard.view in it.in_footer
                return available(it, self._action_context) and shown == in_footer
        return True

    def commands(self) -> Iterator[SystemCommand]:
        for action in filter(partial(available, context=self._action_context), ACTIONS):
            title = f"{action.label} ({action.key})"
            yield SystemCommand(title, action.description, partial(self._use, action))
        for number, (view, panes) in enumerate(VIEWS.items(), start=1):
            for pane in panes:
                title = f"Go to {view}: {pane.name}" if len(panes) > 1 else f"Go to {view}"
                yield SystemCommand(title, f"View {number}", partial(self.action_view, view, pane))
        yield SystemCommand("Help (?)", "The keys and measures of this view", self.action_help)
        close = partial(self.run_action, "app.close_session")
        yield SystemCommand("Close (w)", "Go back to the start screen", close)

    def close_session(self, accept_loss: bool = True) -> bool:
        """Stop, save and let go of the file. Return whether it did. Any thread may call this."""
        self.closer.close(accept_loss)
        if self.closer.is_closed:
            self.session.close()
        return self.closer.is_closed

    def action_move(self, rows: int) -> None:
        self.dashboard.move(rows)

    def action_turn(self, pages: int) -> None:
        self.dashboard.move(pages * max(self.size.height // 3 // self.dashboard.page.row_height, 1))

    def action_view(self, view: str, pane: Pane | None = None) -> None:
        self.dashboard.show_view(view, pane)
        self._await_page()

    def action_sideways(self, step: int) -> None:
        viewing.go_sideways(self._action_context, step)
        self._await_page()

    def action_clear_filter(self) -> None:
        self.dashboard.move(0)  # The row that the filter led to stays chosen.
        self.dashboard.choose(filter="")
        self._await_page()

    def action_help(self) -> None:
        actions = [each for each in ACTIONS if available(each, self._action_context)]
        self.app.push_screen(Help(self.dashboard.pane.name, actions))

    def action_use(self, index: int, _: bool) -> None:
        self._use(ACTIONS[index])

    @work
    async def _use(self, action: Action) -> None:
        try:
            if isawaitable(result := action.use(self._action_context)):
                await result
        except InputError as error:
            self.notify(str(error), severity="warning", markup=False)
        self.dashboard.choose()
        async with self.app.holding_keys():
            await self.dashboard.drawn()
            self.refresh_bindings()

    @work
    async def _await_page(self) -> None:
        """The next key is meant for the new page."""
        async with self.app.holding_keys():
            await self.dashboard.drawn()
