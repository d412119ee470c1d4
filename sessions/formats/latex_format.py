"""Writes a document as LaTeX tables, with booktabs."""

import re

from sessions.formats.document import Document, Table
from sessions.formats.numbers import BestText, IntervalText

_ESCAPES = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "&%$#_{}"}
    # Bare, these would be read as part of the command that ends the row before.
    | {symbol: f"{{{symbol}}}" for symbol in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "\0": "{}",
        "∞": r"$\infty$",
    }
)

PAGE_CHARACTERS = 76
SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
ROWS_PER_PAGE = 20
LAST_LATIN_LETTER = "\N{LATIN SMALL LETTER Z WITH CARON}"


def to_latex(document: Document) -> str:
    """Return a float for each page of each table. The first caption has the lead and the notes."""
    lines: list[str] = []
    sentences = [*document.lead, *document.notes]
    for table in document.tables:
        if table.is_drawing:
            continue
        for start in range(0, len(table.rows) or 1, ROWS_PER_PAGE):
            if start:
                sentences.insert(0, "Continued.")
            elif table.title:
                sentences.insert(0, f"{table.title}.")
            rows = table.rows[start : start + ROWS_PER_PAGE]
            lines += _table_float(table, rows, caption=" ".join(sentences))
            sentences = []
    packages = "booktabs,graphicx" if SHRINK_TO_FIT in lines else "booktabs"
    needs = [rf"% Needs \usepackage{{{packages}}}"] if lines else []
    if sentences:  # There was no table to take them.
        lines.append("\n\n".join(map(escaped, sentences)))
    if any(letter > LAST_LATIN_LETTER for line in lines for letter in line):
        needs.append("% For its letters beyond Latin, use xelatex or lualatex and a font with them")
    return "\n".join(needs + lines) + "\n"


def _table_float(table: Table, rows: list[list[str]], caption: str) -> list[str]:
    """A table that would be wider than the text has its limits under its values, and may shrink."""
    width = sum(max(map(len, column)) + 2 for column in zip(table.columns, *rows, strict=True))
    is_wide = width > PAGE_CHARACTERS and not table.is_text
    column = r"p{0.8\linewidth}" if table.is_text else "r"
    return [
        r"\begin{table}[htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}" if is_wide else r"\centering\small",
        *([rf"\caption{{{escaped(caption)}}}"] if caption else []),
        *([SHRINK_TO_FIT] if is_wide else []),
        rf"\begin{{tabular}}{{l{column * (len(table.columns) - 1)}}}",
        r"\toprule",
        _row(table.columns),
        r"\midrule",
        *map(_row_on_two_lines if is_wide else _row, rows),
        r"\bottomrule",
        r"\end{tabular}}" if is_wide else r"\end{tabular}",
        r"\end{table}",
    ]


def _row(cells: list[str]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(text: str) -> str:
    return rf"\textbf{{{escaped(text.plain)}}}" if isinstance(text, BestText) else escaped(text)


def _row_on_two_lines(cells: list[str]) -> str:
    """Put each estimate's confidence limits in a second row, if the row has any."""
    upper, lower = [], []
    for cell in cells:
        if isinstance(cell, IntervalText) and cell.has_limits:
            upper.append(cell.estimate_text)
            lower.append(cell.limits_text)
        else:
            upper.append(cell)
            lower.append("")
    return f"{_row(upper)}\n{_row(lower)}" if any(lower) else _row(upper)


def escaped(text: str) -> str:
    """Escape text for LaTeX. An empty group keeps a pair such as -- from becoming a ligature."""
    apart = re.sub(r"([-,'`!?])(?=[-,'`])", "\\1\0", text)
    return re.sub(r'"([^"]*)"', r"``\1''", apart.translate(_ESCAPES))
