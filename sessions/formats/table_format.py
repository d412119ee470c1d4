import sys
from io import StringIO
from shutil import get_terminal_size

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from sessions.formats.document import Document, Table

UNLIMITED_WIDTH = 10_000


def to_table(document: Document) -> str:
    """Fitted to a terminal, and one line to a row for a file or a pipe."""
    text, width = (
        StringIO(),
        get_terminal_size().columns if sys.stdout.isatty() else UNLIMITED_WIDTH,
    )
    Console(file=text, width=width).print(laid_out(document, width))
    return text.getvalue()


def laid_out(document: Document, width: int) -> Group:
    measurer = Console(width=UNLIMITED_WIDTH)
    parts: list[RenderableType] = [Text(sentence, "bold") for sentence in document.lead]
    parts += [""] if parts else []
    for table in document.tables:
        grid = _grid(table, before_limits=" ")
        if not table.is_text and measurer.measure(grid).maximum > width:
            grid = _grid(table, before_limits="\n")
        parts += [Text(table.title, "bold underline"), grid, ""] if table.title else [grid, ""]
    return Group(*parts, *map(Text, document.notes))


def _grid(table: Table, before_limits: str) -> RichTable:
    first, *headings = map(Text, table.columns)
    grid = RichTable(
        Column(first, overflow="fold"),
        *(
            Column(
                heading,
                justify="left" if table.is_drawing or table.is_text else "right",
                overflow="fold",
            )
            for heading in headings
        ),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for label, *cells in table.rows:
        grid.add_row(
            Text(label), *(Text(cell.replace(" (", f"{before_limits}(")) for cell in cells)
        )
    return grid
