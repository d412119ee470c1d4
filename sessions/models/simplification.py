"""Turns a regression program into a simplified SymPy expression, and checks it on the data.

No text is parsed, so nothing in a session can run as code.
"""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
import sympy

from gpengine.problems.regression.definition import target_spread
from gpengine.records import Array
from gpengine.representations.tree.program import Program
from sessions.models.interpreter import interpret

MAX_NODES = 1_500  # SymPy would take many seconds on a larger program, and nobody would read it.
MAX_DEPTH = 60  # Its printer is recursive.
MAX_EXPANDED_TERMS = 60
# These are shares of the target's standard deviation.
EXACT, NEGLIGIBLE, READABLE = 1e-7, 1e-11, 1e-3
MIN_DIGITS, MAX_DIGITS = 4, 17
MAX_ROUNDED_APART = 40
Functions = Mapping[str, Callable[..., Any]]
Digits = Mapping[float, int]  # How many to round each constant to, by its absolute value.

# Left to evaluate itself, a SymPy function asks slow questions of its argument.
_UNEVALUATED = {
    name: partial(getattr(sympy, name), evaluate=False)
    for name in ("sin", "cos", "tan", "tanh", "exp", "log", "Abs")
}
_EXPRESSIONS: dict[str, Callable[..., Any]] = {
    **_UNEVALUATED,
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "pdiv": lambda a, b: a / b,
    "aq": lambda a, b: a / sympy.sqrt(1 + b**2),
    "inv": lambda a: 1 / a,
    "neg": lambda a: -a,
    "square": lambda a: a**2,
    "cube": lambda a: a**3,
    "sqrt": sympy.sqrt,
    "psqrt": lambda a: sympy.sqrt(_UNEVALUATED["Abs"](a)),
    "plog": lambda a: _UNEVALUATED["log"](_UNEVALUATED["Abs"](a)),
}
PROTECTED = ("pdiv", "plog")  # Each has a value of its own where its last operand is 0.


class Simplified(NamedTuple):
    """An expression whose symbols have the names of a program's inputs."""

    expression: Any
    digits: Digits  # The fewest that still predict the same.


class _Term(NamedTuple):
    """Part of a formula, with its values on the sample of rows."""

    expression: Any
    values: Any


@np.errstate(all="ignore")
def simplify(
    program: Program, sample: Mapping[str, Array], targets: Array, functions: Functions
) -> Simplified | None:
    """The program's formula, or None if it is too large or does not give the same on the sample."""
    nodes = interpret(
        program, dict.fromkeys(sample, 1), lambda _: 1, lambda _, sizes: 1 + sum(sizes)
    )
    depth = interpret(program, dict.fromkeys(sample, 1), lambda _: 1, lambda _, each: 1 + max(each))
    if nodes > MAX_NODES or depth > MAX_DEPTH:
        return None
    inputs = {name: _Term(sympy.Symbol(name), values) for name, values in sample.items()}
    whole = interpret(program, inputs, _constant, partial(_applied, functions=functions))
    spread = target_spread(targets)

    def values_of(expression: Any, digits: Digits = frozendict()) -> Any:
        return _values(expression, sample, functions, digits)

    def agrees(expression: Any, share: float, digits: Digits = frozendict()) -> bool:
        is_close = np.isclose(values_of(expression, digits), whole.values, 1e-12, share * spread)
        return bool(np.all(is_close | ~np.isfinite(whole.values)))

    def without_noise(expression: Any) -> Any:
        """A term that is 0 on the whole sample stays, since it may matter on other rows."""
        sizes = {term: np.max(abs(values_of(term))) for term in sympy.Add.make_args(expression)}
        return sympy.Add(*(term for term in sizes if not 0 < sizes[term] < NEGLIGIBLE * spread))

    forms = [whole.expression]
    if _expanded_terms(whole.expression) <= MAX_EXPANDED_TERMS:
        forms.append(_expanded(whole.expression))
    if not (exact := [form for form in map(without_noise, forms) if agrees(form, EXACT)]):
        return None
    best = min(exact, key=lambda form: len(list(sympy.preorder_traversal(form))))
    constants = sorted({abs(float(number)) for number in best.atoms(sympy.Float)})
    return Simplified(best, _fewest_digits(constants, partial(agrees, best, READABLE)))


def _fewest_digits(constants: list[float], is_enough: Callable[[Digits], bool]) -> Digits:
    """Round all alike, and then each further if it can be: only a few need many digits."""

    def fewest(digits: dict[float, int], chosen: list[float], most: int) -> dict[float, int]:
        trials = (digits | dict.fromkeys(chosen, count) for count in range(MIN_DIGITS, most))
        return next(filter(is_enough, trials), digits)

    digits = fewest(dict.fromkeys(constants, MAX_DIGITS), constants, MAX_DIGITS)
    for constant in constants[:MAX_ROUNDED_APART]:
        digits = fewest(digits, [constant], digits[constant])
    return digits


def rounded(number: Any, digits: Digits) -> str:
    """A SymPy number as text. It has every digit unless `digits` says otherwise."""
    value = float(number)
    return f"{value:.{digits[abs(value)]}g}" if abs(value) in digits else repr(value)


def _constant(value: float) -> _Term:
    return _Term(sympy.Float(value), np.float64(value))


def _applied(name: str, operands: list[_Term], functions: Functions) -> _Term:
    expressions = [operand.expression for operand in operands]
    values = functions[name](*(operand.values for operand in operands))
    if all(expression.is_Number for expression in expressions):
        return _constant(float(np.ravel(values)[0]))
    if name in PROTECTED and expressions[-1].is_zero:
        return _constant(float(np.ravel(values)[0]))
    needs_protection = name in PROTECTED and np.any(operands[-1].values == 0)
    if needs_protection or name not in _EXPRESSIONS:
        return _Term(sympy.Function(name)(*expressions), values)
    return _Term(_EXPRESSIONS[name](*expressions), values)


def _is_whole_power(expression: Any) -> bool:
    return expression.is_Pow and expression.exp.is_Integer and expression.exp > 0


def _expanded_terms(expression: Any) -> int:
    """The most terms that multiplying out can give."""
    if expression.is_Add:
        return sum(map(_expanded_terms, expression.args))
    if expression.is_Mul:
        return prod(map(_expanded_terms, expression.args))
    if _is_whole_power(expression):
        terms = _expanded_terms(expression.base)
        return comb(terms + int(expression.exp) - 1, terms - 1)
    return 1


def _expanded(expression: Any) -> Any:
    """Multiply out the outer products. Unlike `sympy.expand`, this leaves functions alone."""
    if expression.is_Add:
        return sympy.Add(*map(_expanded, expression.args))
    if expression.is_Mul:
        return reduce(_multiplied_out, map(_expanded, expression.args))
    if _is_whole_power(expression) and expression.base.is_Add:
        return reduce(_multiplied_out, [_expanded(expression.base)] * int(expression.exp))
    return expression


def _multiplied_out(first: Any, second: Any) -> Any:
    terms = sympy.Add.make_args
    return sympy.Add(*(a * b for a in terms(first) for b in terms(second)))


def _values(
    expression: Any, sample: Mapping[str, Array], functions: Functions, digits: Digits
) -> Any:
    """The expression's values, with its constants rounded to so many digits."""
    if expression.is_Symbol:
        return sample[expression.name]
    if not expression.args:
        return np.float64(rounded(expression, digits) if expression.is_real else np.nan)
    operands = [_values(operand, sample, functions, digits) for operand in expression.args]
    if expression.is_Add or expression.is_Mul:
        return reduce(np.add if expression.is_Add else np.multiply, operands)
    if expression.is_Pow:
        return np.power(*operands)
    name = type(expression).__name__
    return np.abs(*operands) if name == "Abs" else functions[name](*operands)
