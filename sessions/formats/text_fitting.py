"""Shortens and wraps text to fit a given width in a terminal."""

import re

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.text import Text

CONSOLE = Console(width=10_000)  # Rich needs one to wrap and render. Nothing is printed on it.


def fitted(name: str, width: int) -> str:
    """Shorten a name to fit the width.

    A member of a sweep first loses the names of its keys. Then any name is cut in the middle.
    """
    if cell_len(name) > width:
        name = re.sub(r"(?<=[\[,])[a-z_.\d]+=(?=.*\]$)", "", name)
    if cell_len(name) <= width:
        return name
    head = width // 3
    tail = set_cell_size(name[::-1], max(width - head - 1, 0))[::-1]
    return f"{set_cell_size(name, head)}…{tail}"


def on_two_lines(name: str, width: int) -> str:
    """Break a long name after a space or a comma, or before a bracket, if that lets it fit."""
    if cell_len(name) <= width:
        return name
    for split in reversed([match.end() for match in re.finditer(r"[ ,]|(?=\[)", name)]):
        if cell_len(name[:split]) <= width and cell_len(name[split:]) <= width:
            return f"{name[:split]}\n{name[split:]}"
    return "\n".join(chop_cells(fitted(name, 2 * width - 1), width))


def wrapped(text: Text, width: int) -> list[Text]:
    return list(text.wrap(CONSOLE, max(width, 1))) if text else []
