"""Writes a document's data as JSON."""

import json

from sessions.formats.document import Document


def to_json(document: Document) -> str:
    return json.dumps(document.data, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
