"""Prints a simplified formula: exactly for SymPy, rounded for people, and as LaTeX."""

import builtins
import keyword
import re
from collections.abc import Mapping
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from sessions.formats.latex_format import escaped
from sessions.models.simplification import Digits, Simplified, rounded

# A printer's methods are named for SymPy's classes.
# ruff: noqa: N802


def exact_text(formula: Simplified, headings: Mapping[str, str]) -> str:
    """Text that `sympy.sympify` reads, with every digit, and a symbol for each heading."""
    return _ExactPrinter({name: _as_symbol(it) for name, it in headings.items()}).doprint(
        formula.expression
    )


def readable_text(formula: Simplified, headings: Mapping[str, str]) -> str:
    """Text with rounded constants. A heading that is not a plain word is in quotes."""
    names = {name: readable_name(heading) for name, heading in headings.items()}
    return _NamingPrinter(names, formula.digits).doprint(formula.expression)


def latex_text(formula: Simplified, headings: Mapping[str, str], target: str) -> str:
    """An equation for LaTeX's math mode, with rounded constants. It needs amsmath."""
    names = {sympy.Symbol(name): _as_latex(heading) for name, heading in headings.items()}
    printer = _RoundingLatexPrinter({"symbol_names": names, "mul_symbol": r" \, "})
    printer.digits = formula.digits
    return f"{_as_latex(target)} = {printer.doprint(formula.expression)}"


def readable_name(heading: str) -> str:
    return heading if heading.isidentifier() else f'"{heading}"'


def _as_symbol(heading: str) -> str:
    """Spell out a name that SymPy would take for something else, such as E, gamma or a-b."""
    is_taken = keyword.iskeyword(heading) or heading in vars(sympy) or heading in vars(builtins)
    is_plain = heading.isascii() and heading.isidentifier() and not is_taken
    return heading if is_plain else f"Symbol({heading!r})"


def _as_latex(heading: str) -> str:
    if match := re.fullmatch("([A-Za-z])_?([0-9]*)", heading):
        return f"{match[1]}_{{{match[2]}}}" if match[2] else match[1]
    return rf"\textit{{{escaped(heading)}}}"


class _NamingPrinter(StrPrinter):
    def __init__(self, names: Mapping[str, str], digits: Digits = frozendict()) -> None:
        super().__init__()
        self._names, self._digits = names, digits

    def _print_Symbol(self, symbol: Any) -> str:
        return self._names[symbol.name]

    def _print_Float(self, number: Any) -> str:
        return rounded(number, self._digits)


class _ExactPrinter(_NamingPrinter):
    def _print_Function(self, call: Any) -> str:
        """Protected functions, and those of plug-ins, are not SymPy's own."""
        name, operands = type(call).__name__, [self._print(operand) for operand in call.args]
        if name == "pdiv":
            return "Piecewise((1, Eq({1}, 0)), (({0})/({1}), True))".format(*operands)
        if name == "plog":
            return "Piecewise((0, Eq({0}, 0)), (log(Abs({0})), True))".format(*operands)
        is_own = type(call) is getattr(sympy, name, None)
        return f"{name if is_own else f'Function({name!r})'}({', '.join(operands)})"


class _RoundingLatexPrinter(LatexPrinter):
    digits: Digits

    def _print_Float(self, number: Any) -> str:
        digits, _, exponent = rounded(number, self.digits).partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits

    def _hprint_Function(self, name: str) -> str:
        is_latex = name in ("sin", "cos", "tan", "tanh")
        return rf"\{name}" if is_latex else rf"\operatorname{{\textrm{{{escaped(name)}}}}}"
