"""The start screen, which creates or opens a session. It imports nothing slow."""

from collections.abc import Awaitable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol

from textual import on, work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from sessions.studies.built_in import BUILT_IN, summary_of
from tui.dialogs.questions import ask_for_new_file
from tui.system.paths import recent_sessions, short_path, unused_path
from tui.widgets.controls import Menu
lazy from tui.dialogs.session_picker import SessionPicker


class MenuEntry(NamedTuple):
    key: str
    action: str  # A Textual action string.
    label: str
    description: str


COMMANDS = [
    MenuEntry("n", "new_session", "New session", "Set up experiments of your own"),
    MenuEntry("o", "open_session", "Open", "Find a saved session"),
    MenuEntry("i", "app.calculator", "Calculator", "Put an interval on a paper's figures"),
]
STUDIES = [
    MenuEntry(key, f"run_study('{name}')", name, summary_of(name))
    for key, name in zip("sabcdefgh", BUILT_IN, strict=False)
]


class OpenSession(Protocol):
    """The app's callback that opens a session. It returns an error message, or None."""

    def __call__(self, path: Path, study: str | None = None) -> Awaitable[str | None]: ...


class StartScreen(Screen[None]):
    """A menu of commands, built-in studies and recent sessions."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, action, label, tooltip=tip) for key, action, label, tip in COMMANDS),
        *(Binding(key, action, "Quick start", show=key == "s") for key, action, *_ in STUDIES),
        *(Binding(str(n), f"open_recent({n - 1})", show=False) for n in range(1, 10)),
        Binding("T", "app.toggle_dark", "Theme"),
        Binding("colon", "app.command_palette", show=False),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, open_session: OpenSession) -> None:
        super().__init__()
        self._open_session = open_session
        self._recent: list[Path] = []
        self._is_opening = False

    def compose(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Static("gptui", id="product")
            yield Static("Run GP experiments, and decide which variant is better.", id="tagline")
            yield Menu()
            yield Static(id="open-error", markup=False)
        yield Static(id="engine-notice")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.watch(self.app, "engine_notice", self._show_engine_notice)
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        self._recent = recent_sessions()
        menu = self.query_one(OptionList).clear_options()
        menu.add_options(map(_entry_option, COMMANDS))
        menu.add_option(_heading("Built-in studies"))
        first_study = menu.option_count
        menu.add_options(map(_entry_option, STUDIES))
        if self._recent:
            menu.add_option(_heading("Recent sessions"))
        first_recent = menu.option_count
        for index, path in enumerate(self._recent):
            saved = f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}"
            name = short_path(path)
            if len(name) > 48:
                name = "…" + name[-47:]
            label = f"{name:<48} "
            menu.add_option(_option(str(index + 1), label, saved, f"open_recent({index})"))
        menu.highlighted = first_recent if self._recent else first_study

    @on(OptionList.OptionSelected)
    async def _run_entry(self, event: OptionList.OptionSelected) -> None:
        await self.run_action(event.option.id or "")

    def commands(self) -> Iterator[SystemCommand]:
        """This screen's entries in the command palette."""
        for key, action, label, tip in COMMANDS + STUDIES:
            yield SystemCommand(f"{label} ({key})", tip, partial(self.run_action, action))

    def action_run_study(self, name: str) -> None:
        self._open(unused_path(name), name)

    def action_open_recent(self, index: int) -> None:
        if index < len(self._recent):
            self._open(self._recent[index])

    @work
    async def action_new_session(self) -> None:
        if path := await ask_for_new_file(self.app, "New session", unused_path("session")):
            self._open(path)

    @work
    async def action_open_session(self) -> None:
        if path := await self.app.push_screen_wait(SessionPicker()):
            self._open(path)

    @work
    async def _open(self, path: Path, study: str | None = None) -> None:
        if self._is_opening:
            return
        self._is_opening = True
        try:
            error_message = await self._open_session(path, study)
        finally:
            self._is_opening = False
        self.query_one("#open-error", Static).update(error_message or "")

    def _show_engine_notice(self, notice: str) -> None:
        text = f"{notice}; carry on meanwhile" if notice else ""
        self.query_one("#engine-notice", Static).update(text)


def _heading(text: str) -> Option:
    return Option(Content.styled(f"\n {text}", "dim"), disabled=True)


def _entry_option(entry: MenuEntry) -> Option:
    return _option(entry.key, f"{entry.label:<20}", entry.description, entry.action)


def _option(key: str, label: str, remark: str, action: str) -> Option:
    return Option(Content.assemble((f" {key}  ", "bold"), label, (remark, "dim")), id=action)
