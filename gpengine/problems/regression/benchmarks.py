"""Regression benchmarks, as McDermott et al. list them in "GP needs better benchmarks" (2012)."""

from collections.abc import Callable

import numpy as np
from numpy import cos, log, sin, sqrt

from gpengine.errors import InputError
from gpengine.problems.primitives import Constants
from gpengine.problems.regression.definition import FormulaProblem, Grid, Reals, Uniform, operators

KOZA = "+ - * pdiv sin cos exp plog"


def _powers_up_to(degree: int) -> Callable[[Reals], Reals]:
    """The polynomial x + x^2 + ... + x^degree."""
    return lambda x: np.polyval([1] * degree + [0], x)


_LINE, _SQUARE = Uniform(-1, 1, 20), Uniform(0, 1, 100)
_NGUYEN: list[tuple[str, Callable[..., Reals], Uniform]] = [
    *(("x", _powers_up_to(degree), _LINE) for degree in (3, 4, 5, 6)),
    ("x", lambda x: sin(x**2) * cos(x) - 1, _LINE),
    ("x", lambda x: sin(x) + sin(x + x**2), _LINE),
    ("x", lambda x: log(x + 1) + log(x**2 + 1), Uniform(0, 2, 20)),
    ("x", sqrt, Uniform(0, 4, 20)),
    ("xy", lambda x, y: sin(x) + sin(y**2), _SQUARE),
    ("xy", lambda x, y: 2 * sin(x) * cos(y), _SQUARE),
    ("xy", lambda x, y: x**y, _SQUARE),
    ("xy", lambda x, y: x**4 - x**3 + y**2 / 2 - y, _SQUARE),
]


def nguyen(number: int) -> FormulaProblem:
    """The problem with this number in the Nguyen set, counted from 1."""
    if number > len(_NGUYEN):
        raise InputError(f"the Nguyen set has problems 1 to {len(_NGUYEN)}")
    inputs, target, training = _NGUYEN[number - 1]
    return FormulaProblem(
        inputs=tuple(inputs), functions=operators(KOZA), target=target, training=training
    )


def quartic() -> FormulaProblem:
    """The quartic polynomial x^4 + x^3 + x^2 + x."""
    return nguyen(2)


def keijzer_6() -> FormulaProblem:
    """The harmonic numbers."""
    return FormulaProblem(
        inputs=("x",),
        functions=operators("+ * inv neg sqrt"),
        constants=Constants(0, 5, normal=True),
        target=lambda x: np.cumsum(1 / np.arange(1, x.max() + 1))[x.astype(int) - 1],
        training=Grid(1, 50, 50),
        testing=Grid(1, 120, 120),
    )


def pagie_1() -> FormulaProblem:
    return FormulaProblem(
        inputs=("x", "y"),
        functions=operators(KOZA),
        constants=Constants.between(-1, 1),
        target=lambda x, y: 1 / (1 + x**-4) + 1 / (1 + y**-4),
        training=Grid(-5, 5, 26),
    )


def vladislavleva_4() -> FormulaProblem:
    return FormulaProblem(
        inputs=("x1", "x2", "x3", "x4", "x5"),
        functions=operators("+ - * pdiv square"),
        constants=Constants.between(-5, 5),
        target=lambda *xs: 10 / (5 + np.square(np.subtract(xs, 3)).sum(axis=0)),
        training=Uniform(0.05, 6.05, 1024),
        testing=Uniform(-0.25, 6.35, 5000),
    )


def korns_12() -> FormulaProblem:
    """2 - 2.1 cos(9.8 x) sin(1.3 w). The other three of the five inputs have no effect."""
    return FormulaProblem(
        inputs=("x", "y", "z", "v", "w"),
        functions=operators(f"{KOZA} square cube sqrt tan tanh"),
        constants=Constants.between(-10, 10),
        target=lambda x, y, z, v, w: 2 - 2.1 * cos(9.8 * x) * sin(1.3 * w),
        training=Uniform(-50, 50, 10_000),
        testing=Uniform(-50, 50, 10_000),
    )
