import re

from sessions.formats.document import Document, Table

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

FITTING_LETTERS = 76
SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
ROWS_A_PAGE = 20
LAST_LATIN_LETTER = "\N{LATIN SMALL LETTER Z WITH CARON}"


def to_latex(document: Document) -> str:
    """A float for each page of each table. The first has the document's words in its caption."""
    lines, words = [], [*document.lead, *document.notes]
    for table in document.tables:
        for start in range(0, 0 if table.is_drawing else len(table.rows) or 1, ROWS_A_PAGE):
            title = ["Continued."] if start else [f"{table.title}."] if table.title else []
            lines += _float(table, table.rows[start : start + ROWS_A_PAGE], " ".join(title + words))
            words = []
    packages = "booktabs,graphicx" if SHRINK_TO_FIT in lines else "booktabs"
    needs = [rf"% Needs \usepackage{{{packages}}}"] if lines else []
    lines += ["\n\n".join(map(_escaped, words))] if words else []
    if any(letter > LAST_LATIN_LETTER for line in lines for letter in line):
        needs.append("% For its letters beyond Latin, use xelatex or lualatex and a font with them")
    return "\n".join(needs + lines) + "\n"


def _float(table: Table, rows: list[list[str]], caption: str) -> list[str]:
    """A table that would be wider than the text has its limits under its values, and may shrink."""
    width = sum(max(map(len, column)) + 2 for column in zip(table.columns, *rows, strict=True))
    is_wide = width > FITTING_LETTERS and not table.is_text
    column = r"p{0.8\linewidth}" if table.is_text else "r"
    return [
        r"\begin{table}[htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}" if is_wide else r"\centering\small",
        *([rf"\caption{{{_escaped(caption)}}}"] if caption else []),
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
    return " & ".join(map(_escaped, cells)) + r" \\"


def _row_on_two_lines(cells: list[str]) -> str:
    matches = [re.fullmatch(r"(\S+) (\([\d.-].*\)†?)", cell) for cell in cells[1:]]
    if not any(matches):
        return _row(cells)
    values = [match[1] if match else cell for match, cell in zip(matches, cells[1:], strict=True)]
    return f"{_row([cells[0], *values])}\n{_row(['', *(it[2] if it else '' for it in matches)])}"


def _escaped(text: str) -> str:
    """An empty group keeps a pair such as -- from joining into another sign."""
    apart = re.sub(r"([-,'`!?])(?=[-,'`])", "\\1\0", text)
    return re.sub(r'"([^"]*)"', r"``\1''", apart.translate(_ESCAPES))
