"""Applies a regression function to a row of numbers."""

from math import cos, inf, sin, sqrt, tan, tanh
from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.elementary import (
    LARGEST_ANGLE,
    exponential,
    hyperbolic_tangent,
    logarithm,
    sine,
)
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.primitives import Primitive
from gpengine.problems.regression.definition import OPERATIONS, Operation
from gpengine.problems.regression.plugin_functions import (
    FIRST_PLUGIN_OPERATION,
    link_plugin_functions,
)
from gpengine.records import Array

# Plain trees keep the C library's tanh, so that their seeds keep their runs.
QUICK_TANH = -2


@record
class Arithmetic(NamedTuple):
    """Maps a primitive's code to a built-in or plug-in function, and applies it."""

    operations: Array  # By code.
    plugins: Any

    @classmethod
    def allocate(cls, setup: EvaluatorSetup) -> Arithmetic:
        added = {
            primitive: number
            for number, primitive in enumerate(setup.plugin_functions, FIRST_PLUGIN_OPERATION)
        }
        known = {**OPERATIONS, **added}
        if setup.fitting:
            known[Primitive("tanh", 1)] = QUICK_TANH
        operations = [known.get(primitive, -1) for primitive in setup.language.primitives]
        return cls(np.array(operations, np.int64), link_plugin_functions(setup))

    @kernel
    def calculate(self, code: int, a: Array, b: Array, c: Array, result: Array) -> None:
        """Apply a function to rows. `a`, `b` and `c` are its first, middle and last operands.

        With fewer than three arguments, some of those are the same row.
        """
        if self.operations[code] < FIRST_PLUGIN_OPERATION:
            _apply_operation(self.operations[code], a, c, result)
        else:
            self.plugins.apply_plugin(self.operations[code], a, b, c, result)


@kernel
def _apply_operation(operation: int, a: Array, b: Array, result: Array) -> None:
    """Apply a built-in function, with a loop for each so that the loops can be vectorised.

    A function of one argument ignores `b`.
    """
    cases = range(len(result))
    if operation == Operation.ADD:
        for i in cases:
            result[i] = a[i] + b[i]
    elif operation == Operation.SUBTRACT:
        for i in cases:
            result[i] = a[i] - b[i]
    elif operation == Operation.MULTIPLY:
        for i in cases:
            result[i] = a[i] * b[i]
    elif operation == Operation.PDIV:
        for i in cases:
            result[i] = 1.0 if b[i] == 0 else a[i] / b[i]
    elif operation == Operation.DIVIDE:
        for i in cases:
            result[i] = a[i] / b[i]
    elif operation == Operation.SIN or operation == Operation.COS:
        _apply_sine(a, int(operation == Operation.COS), result)
    elif operation == Operation.AQ:
        for i in cases:
            result[i] = a[i] / sqrt(1 + b[i] * b[i])
    elif operation == QUICK_TANH:
        for i in cases:
            result[i] = hyperbolic_tangent(a[i])
    elif operation == Operation.EXP:
        for i in cases:
            result[i] = exponential(a[i])
    elif operation == Operation.PLOG:
        for i in cases:
            result[i] = logarithm(1.0 if a[i] == 0 else abs(a[i]))
    elif operation == Operation.LOG:
        for i in cases:
            result[i] = logarithm(a[i])
    elif operation == Operation.TAN or operation == Operation.TANH:
        for i in cases:
            result[i] = tan(a[i]) if operation == Operation.TAN else tanh(a[i])
    else:
        for i in cases:
            result[i] = _of_one(operation, a[i])


@kernel
def _apply_sine(angles: Array, quarter_turns: int, result: Array) -> None:
    """Apply the sine or cosine to a row.

    `result` may be the same array as `angles`, so a large angle is left there for a second pass,
    which uses the C library.
    """
    large = 0
    for i in range(len(result)):
        angle = angles[i]
        value, is_large = sine(angle, quarter_turns), LARGEST_ANGLE < abs(angle) < inf
        result[i] = angle if is_large else value
        large += is_large
    for i in range(len(result) if large else 0):
        if abs(result[i]) > LARGEST_ANGLE:
            result[i] = cos(result[i]) if quarter_turns else sin(result[i])


@kernel
def _of_one(operation: int, a: float) -> float:
    """Apply one of the remaining functions of one argument."""
    if operation == Operation.PSQRT:
        return sqrt(abs(a))
    if operation == Operation.SQRT:
        return sqrt(a)
    if operation == Operation.INV:
        return 1 / a
    if operation == Operation.NEG:
        return -a
    if operation == Operation.SQUARE:
        return a * a
    return a * a * a
