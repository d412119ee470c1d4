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
from tui.system.paths import remember_session
from tui.system.session_closer import SessionCloser
from tui.views import VIEWS, Pane
from tui.widgets.dashboard import Dashboard

WIDE_FOOTER = 180  # From this width, the footer lists more keys.
MOVES = {"j,down": 1, "k,up": -1, "g,home": -(10**9), "G,end": 10**9}


class SessionScreen(Screen[None]):
    """Owns a session's runner and dashboard, and passes keys to the actions."""

    app = getters.app(OrderedKeysApp)

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(n), f"view('{view}')", show=False) for n, view in enumerate(VIEWS, start=1)),
        *(Binding(keys, f"move({rows})", show=False) for keys, rows in MOVES.items()),
        Binding("ctrl+d,pagedown", "turn(1)", show=False),
        Binding("ctrl+u,pageup", "turn(-1)", show=False),
        Binding("l,right", "sideways(1)", show=False),
        Binding("h,left", "sideways(-1)", show=False),
        Binding("escape", "clear_filter", show=False),
        # Each action is bound twice, shown and hidden, and `check_action` enables one of the two.
        # Only a binding that is disabled leaves the footer.
        *(
            Binding(action.key, f"perform({index}, {shown})", action.label, show=shown)
            for index, action in enumerate(ACTIONS)
            for shown in (True, False)
            if action.key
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
            remember_session(self.session.path)
        if not self.session.database.is_writer:
            self._action_context.paused = True
        elif not self.session.experiments:
            self._perform(running.NEW)
        elif not self._action_context.paused:
            self._perform(running.RESUME)

    def on_resize(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Tell Textual whether a binding is enabled."""
        match action, parameters:
            case "perform", (int(index), shown):
                is_available = available(ACTIONS[index], self._action_context)
                return is_available and shown == self._belongs_in_footer(ACTIONS[index])
        return True

    def _belongs_in_footer(self, action: Action) -> bool:
        if self.size.width >= WIDE_FOOTER and (action.views or action.in_footer):
            return True
        return self.dashboard.view in action.in_footer

    def _available_actions(self) -> list[Action]:
        return [action for action in ACTIONS if available(action, self._action_context)]

    def commands(self) -> Iterator[SystemCommand]:
        """This screen's entries in the command palette."""
        for action in self._available_actions():
            title = f"{action.label} ({action.key})" if action.key else action.label
            yield SystemCommand(title, action.description, partial(self._perform, action))
        for number, (view, panes) in enumerate(VIEWS.items(), start=1):
            for pane in panes:
                title = f"Go to {view}: {pane.name}" if len(panes) > 1 else f"Go to {view}"
                yield SystemCommand(title, f"View {number}", partial(self.action_view, view, pane))
        yield SystemCommand("Help (?)", "The keys and measures of this view", self.action_help)
        close = partial(self.run_action, "app.close_session")
        yield SystemCommand("Close (w)", "Go back to the start screen", close)

    def close_session(self, accept_loss: bool = True) -> bool:
        """Stop, save and release the file. Return whether it closed. Any thread may call this."""
        self.closer.close(accept_loss)
        if self.closer.is_closed:
            self.session.close()
        return self.closer.is_closed

    def action_move(self, rows: int) -> None:
        self.dashboard.move(rows)

    def action_turn(self, pages: int) -> None:
        """Page down or up, by a third of the screen at a time."""
        rows_per_page = max(self.size.height // 3 // self.dashboard.page.row_height, 1)
        self.dashboard.move(pages * rows_per_page)

    def action_view(self, view: str, pane: Pane | None = None) -> None:
        self.dashboard.show_view(view, pane)
        self._await_page()

    def action_sideways(self, step: int) -> None:
        viewing.go_sideways(self._action_context, step)
        self._await_page()

    def action_clear_filter(self) -> None:
        self.dashboard.move(0)  # The row that the filter led to stays selected.
        self.dashboard.set_options(filter="")
        self._await_page()

    def action_help(self) -> None:
        self.app.push_screen(Help(self.dashboard.pane.name, self._available_actions()))

    def action_perform(self, index: int, _shown: bool) -> None:
        self._perform(ACTIONS[index])

    @work
    async def _perform(self, action: Action) -> None:
        try:
            result = action.handler(self._action_context)
            if isawaitable(result):
                await result
        except InputError as error:
            self.notify(str(error), severity="warning", markup=False)
        self.dashboard.request_redraw()
        async with self.app.holding_keys():
            await self.dashboard.drawn()
            self.refresh_bindings()

    @work
    async def _await_page(self) -> None:
        """Hold back keys until the new page is drawn, since the next key is meant for it."""
        async with self.app.holding_keys():
            await self.dashboard.drawn()
