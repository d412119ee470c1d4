import sys
from io import StringIO
from shutil import get_terminal_size

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sessions.exports.document import Document

UNLIMITED_WIDTH = 10_000


def to_table(document: Document) -> str:
    """Fitted to a terminal, and one line to a row for a file or a pipe."""
    text, table = StringIO(), _table(document, before_limits=" ")
    console = Console(file=text, width=UNLIMITED_WIDTH)
    if sys.stdout.isatty():
        if console.measure(table).maximum > get_terminal_size().columns:
            table = _table(document, before_limits="\n")
        console.width = get_terminal_size().columns
    console.print(table, "", *map(Text, document.notes), sep="\n")
    return text.getvalue()


def _table(document: Document, before_limits: str) -> Table:
    first, *headings = map(Text, document.columns)
    table = Table(
        Column(first, overflow="fold"),
        *(Column(heading, justify="right", overflow="fold") for heading in headings),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for label, *cells in document.rows:
        table.add_row(
            Text(label), *(Text(cell.replace(" (", f"{before_limits}(")) for cell in cells)
        )
    return table
