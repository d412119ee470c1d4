from sessions.exports.document import Document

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
    caption = " ".join(document.notes).translate(_ESCAPES)
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{caption}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(document.columns) - 1)}}}",
        r"\toprule",
        _row(document.columns),
        r"\midrule",
        *map(_row, document.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: list[str]) -> str:
    return " & ".join(cell.translate(_ESCAPES) for cell in cells) + r" \\"
