"""Writes a document as Markdown."""

import re

from sessions.formats.document import Document, Table
from sessions.formats.numbers import BestText


def to_markdown(document: Document) -> str:
    tables = (_table(table) for table in document.tables if not table.is_drawing)
    blocks = [*map(_paragraph, document.lead), *tables, *map(_paragraph, document.notes)]
    return "\n\n".join(blocks) + "\n"


def _table(table: Table) -> str:
    title = [f"**{_escape(table.title)}**", ""] if table.title else []
    rule = "|---|" + "--:|" * (len(table.columns) - 1)
    return "\n".join([*title, _row(table.columns), rule, *map(_row, table.rows)])


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(text: str) -> str:
    return f"**{_escape(text.plain)}**" if isinstance(text, BestText) else _escape(text)


def _paragraph(text: str) -> str:
    """At the start of a line, "- " and "1. " would begin a list."""
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _escape(text))


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", text)
