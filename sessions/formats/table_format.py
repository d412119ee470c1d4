"""Writes a document as plain-text tables, with Rich."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from io import StringIO
from shutil import get_terminal_size

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, JustifyMethod, RenderableType
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from sessions.formats.document import Document, Table
from sessions.formats.numbers import IntervalText

UNLIMITED_WIDTH = 10_000
GAP = 2  # Between columns.


def to_table(document: Document) -> str:
    """Return the document fitted to the terminal, or with one line to a row for a file or pipe."""
    text = StringIO()
    width = get_terminal_size().columns if sys.stdout.isatty() else UNLIMITED_WIDTH
    Console(file=text, width=width).print(laid_out(document, width))
    return text.getvalue()


def laid_out(document: Document, width: int) -> Group:
    """Return the document for Rich to draw. A wide table has its limits under its estimates."""
    parts: list[RenderableType] = [Text(sentence, "bold") for sentence in document.lead]
    if parts:
        parts.append("")
    for table in document.tables:
        grids = _grids(table, width)
        if table.title:
            parts.append(Text(table.title, "bold underline"))
        for grid in grids:
            parts += [grid, ""]
    return Group(*parts, *map(Text, document.notes))


def _grids(table: Table, width: int) -> Iterator[RenderableType]:
    rows = [table.columns, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    total = sum(widths) + GAP * (len(widths) - 1)
    if table.is_text or table.is_drawing:
        yield _grid(table, limits_below=False)
    elif total > width:
        yield from _narrow_grids(table, width)
    else:  # Nothing wraps, and Rich's tables would take a second for 10,000 cells.
        heading, *lines = (_line(row, widths) for row in rows)
        yield Text.assemble((heading, "bold"), "\n".join(["", "─" * total, *lines]))


def _line(row: list[str], widths: list[int]) -> str:
    name, *rest = (
        (cell, " " * (each - cell_len(cell))) for cell, each in zip(row, widths, strict=True)
    )
    return (" " * GAP).join(["".join(name), *(padding + cell for cell, padding in rest)])


def _narrow_grids(table: Table, width: int) -> Iterator[RichTable]:
    """Split the columns among as many tables as it takes for no number to be broken."""
    columns = [
        [heading, *(row[index] for row in table.rows)]
        for index, heading in enumerate(table.columns)
    ]
    names, *widths = map(_least_width, columns)
    names, parts, room = min(names, width // 3), list[list[int]](), 0
    for index, each in enumerate(widths, start=1):
        if each + GAP > room:
            parts.append([0])
            room = width - names
        parts[-1].append(index)
        room -= each + GAP
    for part in parts or [[0]]:
        headings, *rows = map(list, zip(*(columns[index] for index in part), strict=True))
        grid = _grid(replace(table, columns=headings, rows=rows), limits_below=True)
        for index, column in zip(part[1:], grid.columns[1:], strict=True):
            column.min_width = widths[index - 1]
        grid.columns[0].max_width = width - sum(widths[index - 1] + GAP for index in part[1:])
        yield grid


def _least_width(cells: list[str]) -> int:
    """That of the longest word, where a pair of limits is one word."""
    words = (
        word
        for cell in cells
        for word in (
            (cell.estimate_text, cell.limits_text)
            if isinstance(cell, IntervalText)
            else cell.split()
        )
    )
    return max(map(cell_len, words), default=0)


def _grid(table: Table, limits_below: bool) -> RichTable:
    first, *headings = map(Text, table.columns)
    justify: JustifyMethod = "left" if table.is_drawing or table.is_text else "right"
    grid = RichTable(
        Column(first, overflow="fold"),
        *(Column(heading, justify=justify, overflow="fold") for heading in headings),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for row in table.rows:
        grid.add_row(*(_cell(text, limits_below) for text in row))
    return grid


def _cell(text: str, limits_below: bool) -> Text:
    if limits_below and isinstance(text, IntervalText):
        return Text(f"{text.estimate_text}\n{text.limits_text}")
    return Text(text)
