"""The text of the files that a run's model can be exported as."""

from gpengine.errors import InputError
from sessions.models.model import Model


def formula_text(model: Model) -> str:
    """The formula on one line, as SymPy reads it."""
    return f"{_required(model.formula)}\n"


def latex_paragraph(model: Model) -> str:
    """The equation as a paragraph, since a displayed one would not break across lines."""
    equation = _required(model.latex)
    return (
        f"% Needs \\usepackage{{amsmath}}\n\\begin{{flushleft}}\n${equation}$\n\\end{{flushleft}}\n"
    )


def _required(text: str | None) -> str:
    if text is None:
        raise InputError(
            "the program has no simplified formula: it is too large, too sensitive to rounding, or "
            "uses a plug-in that is not loaded"
        )
    return text
