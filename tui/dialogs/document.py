"""A screen that computes a report in the background, and shows it."""

from collections.abc import Callable
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Static

from gpengine import InputError
from sessions.formats.document import Document
from sessions.formats.table_format import laid_out
from sessions.plots.model import Plot
from sessions.plots.text.render import as_text
from tui.dialogs.export import Export, export_one_of
from tui.framework.background import in_background
from tui.widgets.controls import Scroller

PADDING_AND_SCROLLBAR = 3


class DocumentScreen(Screen[None]):
    """Shows a document, under a plot if there is one, and can export the document."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "export", "Export"),
        Binding("escape,q,enter", "dismiss", "Back"),
    ]

    def __init__(
        self, title: str, compute: Callable[[], Document], plot: Callable[[], Plot] | None = None
    ) -> None:
        super().__init__()
        self._heading, self._compute, self._make_plot = title, compute, plot
        self._document: Document | None = None
        self._plot: Plot | None = None

    def compose(self) -> ComposeResult:
        yield Static(self._heading, classes="bar", markup=False)
        with Scroller():
            yield Static("Working it out…", id="document", markup=False)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._load_document()

    def on_resize(self) -> None:
        self._show_document()

    def _show_document(self) -> None:
        if not self._document:
            return
        width = self.size.width - PADDING_AND_SCROLLBAR
        plot_lines = []
        if self._plot:
            plot_lines = [*as_text(self._plot, width, self.size.height // 2), Text()]
        content = Group(*plot_lines, laid_out(self._document, width))
        self.query_one("#document", Static).update(content)

    @work
    async def action_export(self) -> None:
        if document := self._document:
            exports = [Export.of_document("t", "Export this page", "table", lambda: document)]
            if self._make_plot:
                exports.append(
                    Export.of_plot("f", "Its plot, as a figure", "plot", self._make_plot)
                )
            await export_one_of(self.app, "Export", exports)

    @work
    async def _load_document(self) -> None:
        try:
            self._plot = await in_background(self._make_plot) if self._make_plot else None
            self._document = await in_background(self._compute)
        except InputError as error:
            self.query_one("#document", Static).update(f"Cannot be shown: {error}.")
        except Exception:
            self.query_one("#document", Static).update("Cannot be shown, because of an error.")
            raise
        self._show_document()
