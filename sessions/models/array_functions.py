"""The regression functions that numpy lacks, on whole arrays.

Exported modules get copies of their source, so each may use nothing but `np`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


def pdiv(a: Any, b: Any) -> Any:
    """Protected division."""
    return np.where(b == 0, 1.0, np.divide(a, b))


def plog(a: Any) -> Any:
    """The protected logarithm."""
    return np.log(np.where(a == 0, 1.0, np.abs(a)))


def psqrt(a: Any) -> Any:
    """The protected square root."""
    return np.sqrt(np.abs(a))


def aq(a: Any, b: Any) -> Any:
    """The analytic quotient."""
    return a / np.sqrt(1 + b * b)


def cube(a: Any) -> Any:
    return a * a * a


def filled(values: Any, median: float) -> Any:
    """A missing value, which is None or NaN, becomes the median of the training rows."""
    values = np.asarray(values, float)
    return np.where(np.isnan(values), median, values)


def indicator(values: Any, category: str, known: tuple[str, ...]) -> Any:
    """1 where a categorical input has this value, and otherwise 0. A missing value is ""."""
    cells = np.asarray(values, object)
    texts = ["" if cell is None or cell != cell else str(cell) for cell in cells.flat]
    texts = [text if text in known else text.removesuffix(".0") for text in texts]
    if unknown := set(texts).difference(known):
        raise ValueError(f"{min(unknown)!r} is not one of the categories {known}")
    return np.reshape([float(text == category) for text in texts], cells.shape)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "inv": np.reciprocal,
    "neg": np.negative,
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "tanh", "exp", "log", "sqrt")},
    **{function.__name__: function for function in (np.square, cube, pdiv, plog, psqrt, aq)},
}
