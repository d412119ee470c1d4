"""A screen that computes a document off its thread, and shows it."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Static

from gpengine import InputError
from sessions.exports.document import Document
from sessions.exports.table_format import laid_out
from tui.background import in_background

PADDING_AND_SCROLLBAR = 3


class Reader(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "scroll(1)", "Scroll", key_display="↑↓", priority=True),
        Binding("up,k", "scroll(-1)", show=False, priority=True),
        Binding("escape,q,enter", "dismiss", "Back"),
    ]

    def __init__(self, title: str, compute: Callable[[], Document]) -> None:
        super().__init__()
        self._heading, self._compute = title, compute
        self._document: Document | None = None

    def compose(self) -> ComposeResult:
        yield Static(self._heading, classes="bar", markup=False)
        with VerticalScroll():
            yield Static("Working it out…", id="document", markup=False)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.run_worker(self._work_it_out())

    def on_resize(self) -> None:
        if self._document:
            width = self.size.width - PADDING_AND_SCROLLBAR
            self.query_one("#document", Static).update(laid_out(self._document, width))

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False, immediate=True)

    async def _work_it_out(self) -> None:
        try:
            self._document = await in_background(self._compute)
        except InputError as error:
            self.query_one("#document", Static).update(f"Cannot be shown: {error}.")
        self.on_resize()
