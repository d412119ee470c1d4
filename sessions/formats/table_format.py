"""Writes a document as plain-text tables, with Rich."""

import sys
from io import StringIO
from shutil import get_terminal_size

from rich import box
from rich.console import Console, Group, JustifyMethod, RenderableType
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from sessions.formats.document import Document, Table
from sessions.formats.numbers import IntervalText

UNLIMITED_WIDTH = 10_000


def to_table(document: Document) -> str:
    """Return the document fitted to the terminal, or with one line to a row for a file or pipe."""
    text = StringIO()
    width = get_terminal_size().columns if sys.stdout.isatty() else UNLIMITED_WIDTH
    Console(file=text, width=width).print(laid_out(document, width))
    return text.getvalue()


def laid_out(document: Document, width: int) -> Group:
    """Return the document for Rich to draw. A wide table has its limits under its estimates."""
    measurer = Console(width=UNLIMITED_WIDTH)
    parts: list[RenderableType] = [Text(sentence, "bold") for sentence in document.lead]
    if parts:
        parts.append("")
    for table in document.tables:
        grid = _grid(table, limits_below=False)
        if not table.is_text and measurer.measure(grid).maximum > width:
            grid = _grid(table, limits_below=True)
        if table.title:
            parts.append(Text(table.title, "bold underline"))
        parts += [grid, ""]
    return Group(*parts, *map(Text, document.notes))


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
