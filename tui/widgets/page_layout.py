"""Laying a page out as the lines of the screen."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.style import Style
from rich.text import Text

from sessions.formats.text_fitting import wrapped
from tui.views.page import MARGINS, Column, Page

CURSOR = "▌"  # It marks the chosen row where there is no colour.
LEAST_TABLE_LINES = 6


def lay_out(
    page: Page, width: int, height: int, top: int, highlight: Style
) -> tuple[list[Text], int]:
    """The lines, and the first row shown: as near to `top` as keeps the chosen one in sight."""
    caption = wrapped(page.caption, width - MARGINS)
    if not page.rows:
        return _indented(caption), 0
    detail = wrapped(page.detail, width - MARGINS)
    room = max(min(height // 2, height - len(caption) - 1 - LEAST_TABLE_LINES), 0)
    if len(detail) > room:
        detail = [*detail[: room - 1], Text("… Enter shows more", "dim")] if room else []
    space = max(height - len(caption) - len(detail) - 1, 2)

    rule = Text(f" {page.chosen + 1:,}/{page.rows:,} ─".rjust(width, "─"), "dim")
    table, top = _table(page, space, top, highlight) if page.columns else ([], 0)
    table += [Text()] * (space - len(table))
    if page.beside:
        left = sum(column.width + 1 for column in page.columns) + 1 + bool(page.columns)
        figure = page.beside(width - left - 1, space)[:space]
        table = [
            Text.assemble(row, " " * (left - row.cell_len), beside)
            for row, beside in zip_longest(table, figure, fillvalue=Text())
        ]
    return [*_indented(caption), *table[:space], rule, *_indented(detail)], top


def _table(page: Page, space: int, top: int, highlight: Style) -> tuple[list[Text], int]:
    table = _row_lines([Text(each.heading, "bold") for each in page.columns], page.columns, " ")
    fitting = max((space - len(table)) // page.row_height, 1)
    top = max(min(top, page.chosen, page.rows - fitting), page.chosen - fitting + 1, 0)
    for index in range(top, min(top + fitting, page.rows)):
        is_chosen = index == page.chosen
        for line in _row_lines(page.cells(index), page.columns, CURSOR if is_chosen else " "):
            line.stylize_before(highlight if is_chosen else "")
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
