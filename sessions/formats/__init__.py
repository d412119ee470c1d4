"""Writes reports as text. A `Document` says what to show, and a `Format` says how."""

from enum import StrEnum

lazy from sessions.formats.csv_format import to_csv
lazy from sessions.formats.document import Document
lazy from sessions.formats.json_format import to_json
lazy from sessions.formats.latex_format import to_latex
lazy from sessions.formats.markdown_format import to_markdown
lazy from sessions.formats.table_format import to_table


class Format(StrEnum):
    """An output format for documents."""

    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"

    def write(self, document: Document) -> str:
        """Return the document as text in this format."""
        writers = {
            Format.TABLE: to_table,
            Format.JSON: to_json,
            Format.CSV: to_csv,
            Format.MARKDOWN: to_markdown,
            Format.LATEX: to_latex,
        }
        return writers[self](document)
