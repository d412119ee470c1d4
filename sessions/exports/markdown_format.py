import re

from sessions.exports.document import Document


def to_markdown(document: Document) -> str:
    rule = "|---|" + "--:|" * (len(document.columns) - 1)
    table = "\n".join([_row(document.columns), rule, *map(_row, document.rows)])
    return "\n\n".join([table, *map(_paragraph, document.notes)]) + "\n"


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _paragraph(text: str) -> str:
    """At the start of a line, "- " and "1. " would begin a list."""
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _escape(text))


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", text)
