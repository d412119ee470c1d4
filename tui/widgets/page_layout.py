"""Lays a page out as lines of text: its caption, its table, any plot, and its detail."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.style import Style
from rich.text import Text

from sessions.formats.text_fitting import wrapped
from tui.views.page import MARGINS, Column, Page

CURSOR = "▌"  # Marks the selected row, even on a terminal without colour.
MIN_TABLE_LINES = 6


def lay_out(
    page: Page, width: int, height: int, top: int, highlight: Style
) -> tuple[list[Text], int]:
    """Return the page's lines, and the index of the first visible row.

    That row is as near to `top` as keeps the selected row in sight.
    """
    caption = wrapped(page.caption, width - MARGINS)
    if not page.rows:
        return _indented(caption), 0
    detail = wrapped(page.detail, width - MARGINS)
    detail_height = min(height // 2, height - len(caption) - 1 - MIN_TABLE_LINES)
    if detail_height <= 0:
        detail = []
    elif len(detail) > detail_height:
        detail = [*detail[: detail_height - 1], Text("… Enter shows more", "dim")]
    table_height = max(height - len(caption) - len(detail) - 1, 2)

    rule = Text(f" {page.selected_index + 1:,}/{page.rows:,} ─".rjust(width, "─"), "dim")
    table, top = _table(page, table_height, top, highlight) if page.columns else ([], 0)
    table += [Text()] * (table_height - len(table))
    if page.side_plot:
        gap = 1 if page.columns else 0
        left = len(CURSOR) + sum(column.width + 1 for column in page.columns) + gap
        plot = page.side_plot(width - left - 1, table_height)[:table_height]
        table = [
            Text.assemble(row, " " * (left - row.cell_len), plot_line)
            for row, plot_line in zip_longest(table, plot, fillvalue=Text())
        ]
    return [*_indented(caption), *table[:table_height], rule, *_indented(detail)], top


def _table(page: Page, height: int, top: int, highlight: Style) -> tuple[list[Text], int]:
    """Return the lines of the headings and the visible rows, and the first visible row."""
    headings = [Text(column.heading, "bold") for column in page.columns]
    table = _row_lines(headings, page.columns, " ")
    visible_rows = max((height - len(table)) // page.row_height, 1)
    # Scroll no further than it takes to show the selected row and to fill the table.
    top = min(top, page.selected_index, page.rows - visible_rows)
    top = max(top, page.selected_index - visible_rows + 1, 0)
    for index in range(top, min(top + visible_rows, page.rows)):
        is_selected = index == page.selected_index
        for line in _row_lines(page.cells(index), page.columns, CURSOR if is_selected else " "):
            line.stylize_before(highlight if is_selected else "")
            table.append(line)
    return table, top


def _indented(lines: list[Text]) -> list[Text]:
    return [Text.assemble(" ", line) for line in lines]


def _row_lines(cells: Sequence[Text], columns: Sequence[Column], gutter: str) -> list[Text]:
    lines = []
    for parts in zip_longest(*(cell.split("\n", allow_blank=True) for cell in cells)):
        line = Text(gutter)
        for part, column in zip(parts, columns, strict=True):
            part = part or Text()
            part.truncate(column.width, overflow="ellipsis")
            part.align("right" if column.right else "left", column.width)
            line.append_text(part).append(" ")
        lines.append(line)
    return lines
