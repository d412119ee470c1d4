import sys
from io import StringIO
from shutil import get_terminal_size

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sessions.exports.document import Document


def to_table(document: Document) -> str:
    """Wrapped to fit a terminal, and one line to a row for a file or a pipe."""
    label, *figures = map(Text, document.columns)
    table = Table(
        Column(label, overflow="fold"),
        *(Column(heading, justify="right", overflow="fold") for heading in figures),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for row in document.rows:
        table.add_row(*map(Text, row))
    text = StringIO()
    console = Console(file=text, width=get_terminal_size().columns if sys.stdout.isatty() else 9999)
    console.print(table, "", *map(Text, document.notes), sep="\n")
    return text.getvalue()
