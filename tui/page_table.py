"""The table that draws a page's rows, and redraws only what has changed."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from tui.views.page import Column, Page


class PageTable(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0, cursor_foreground_priority="renderable")
        self._page = Page(Text())
        self.wanted: str | None = None

    @property
    def concerned(self) -> tuple[str, ...]:
        rows = self._page.rows
        return rows[self.cursor_row].concerned if self.cursor_row < len(rows) else ()

    def show(self, page: Page) -> None:
        """The cursor stays on its experiment, unless another is wanted and has now come."""
        before, chosen = self._page, self.concerned[-1:]
        self._page, names = page, [row.experiment for row in page.rows]
        if _outline(page) == _outline(before):
            self._update(before, page)
        else:
            self._rebuild(page)
        if self.wanted in names:
            chosen, self.wanted = (self.wanted,), None
        if chosen and chosen[0] in names and chosen != self.concerned[-1:]:
            self.move_cursor(row=names.index(chosen[0]))

    def _update(self, before: Page, page: Page) -> None:
        for index, (old, new) in enumerate(zip(before.rows, page.rows, strict=True)):
            for position, column in enumerate(page.columns):
                was, now = old.cells[position], new.cells[position]
                if (was, was.style) != (now, now.style):
                    self.update_cell_at(Coordinate(index, position), _aligned(now, column))

    def _rebuild(self, page: Page) -> None:
        self.clear(columns=True)
        self.header_height = 1 + max((each.heading.count("\n") for each in page.columns), default=0)
        for column in page.columns:
            self.add_column(_aligned(Text(column.heading), column), width=column.width + 1)
        for row in page.rows:
            self.add_row(*map(_aligned, row.cells, page.columns), height=page.row_height)


def _outline(page: Page) -> object:
    return page.columns, page.row_height, [row.experiment for row in page.rows]


def _aligned(cell: Text, column: Column) -> Text:
    """With a space before it, which parts it from the column on its left."""
    parts = cell.split("\n", allow_blank=True)
    for part in parts:
        part.truncate(column.width, overflow="ellipsis")
        part.align("right" if column.right else "left", column.width)
        part.pad_left(1)
    return Text("\n", no_wrap=True).join(parts)
