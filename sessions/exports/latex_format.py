from sessions.exports.document import Document, Table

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
        "∞": r"$\infty$",
    }
)


def to_latex(document: Document) -> str:
    """A float for each table. The first has the document's words in its caption."""
    lines, words = [r"% Needs \usepackage{booktabs}"], [*document.lead, *document.notes]
    for table in document.tables:
        if not table.is_drawing:
            title = [f"{table.title}."] if table.title else []
            lines += _float(table, " ".join([*title, *words]))
            words = []
    return "\n".join(lines) + "\n"


def _float(table: Table, caption: str) -> list[str]:
    return [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{caption.translate(_ESCAPES)}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.columns) - 1)}}}",
        r"\toprule",
        _row(table.columns),
        r"\midrule",
        *map(_row, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]


def _row(cells: list[str]) -> str:
    return " & ".join(cell.translate(_ESCAPES) for cell in cells) + r" \\"
