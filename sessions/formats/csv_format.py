"""Writes a document's records as CSV."""

import csv
from collections.abc import Iterator
from io import StringIO
from typing import Any

from sessions.formats.document import Document


def to_csv(document: Document) -> str:
    rows = [dict(_cells(record)) for record in document.records]
    text = StringIO()
    if columns := dict.fromkeys(key for row in rows for key in row):
        writer = csv.DictWriter(text, list(columns), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return text.getvalue()


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before any text that a spreadsheet would read as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "'")) else text


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Flatten a record into (column, value) pairs. Lists are left out."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}_")
        elif isinstance(value, str):
            yield prefix + key, spreadsheet_text(value)
        elif not isinstance(value, list):
            yield prefix + key, int(value) if isinstance(value, bool) else value
