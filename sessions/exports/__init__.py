"""Results as text: a document says what to show, and a format says how."""

from collections.abc import Callable

from sessions.exports.csv_format import to_csv
from sessions.exports.document import Document
from sessions.exports.json_format import to_json
from sessions.exports.latex_format import to_latex
from sessions.exports.markdown_format import to_markdown
from sessions.exports.table_format import to_table

FORMATS: dict[str, Callable[[Document], str]] = {
    "table": to_table,
    "json": to_json,
    "csv": to_csv,
    "markdown": to_markdown,
    "latex": to_latex,
}
