"""Makes a plug-in's compiled code raise an error where it would silently give a wrong number.

Each check is compiled into the plug-in's own function, so its error has the plug-in's line.
"""

import math
import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.lowering import Lower

from gpengine.compiler.checks import Check
from gpengine.compiler.guards.loop_budget import has_set_budget

_DIVISOR = Check(lambda divisor: divisor != 0, "division by zero", ZeroDivisionError)
_FLOAT_DIVISOR = _DIVISOR._replace(spares_regression=True)
_SHIFT = Check(lambda bits: 0 <= bits < 64, "a shift is by 0 to 63 bits")
_EXPONENT = Check(lambda power: power >= 0, "an int cannot have a negative power; use a float")
_FITS_AN_INT = Check(
    lambda number: abs(number) < 2.0**63,
    "NaN, infinity or a number past 2**63 cannot be made an int",
    spares_regression=True,
)

_DIVISIONS = (operator.floordiv, operator.ifloordiv, operator.mod, operator.imod, divmod)
_SHIFTS = (operator.lshift, operator.ilshift, operator.rshift, operator.irshift)
_POWERS = (operator.pow, operator.ipow, pow)
_ROUNDINGS = (int, round, math.floor, math.ceil, math.trunc)


class CheckingLower(Lower):  # type: ignore[misc]
    """A lowering that emits an operand check before each operator or call that needs one."""

    def lower_binop(self, result_type: Any, expression: Any, operation: Any) -> Any:
        operands = [self.typeof(side.name) for side in (expression.lhs, expression.rhs)]
        if check := _arithmetic_check(operation, operands, result_type):
            self._emit(check, self.loadvar(expression.rhs.name), operands[-1])
        return super().lower_binop(result_type, expression, operation)

    def fold_call_args(self, callee: Any, signature: Any, *arguments: Any) -> Any:
        values = super().fold_call_args(callee, signature, *arguments)
        if check := _call_check(callee, signature):
            self._emit(check, values[-1], signature.args[-1])
        return values

    def _emit(self, check: Check, value: Any, value_type: Any) -> None:
        builder, signature = self.builder, types.boolean(types.unliteral(value_type))
        fails = builder.not_(
            self.context.compile_internal(builder, check.holds, signature, [value])
        )
        if check.spares_regression:  # Every other kind of plug-in is given a budget.
            fails = builder.and_(fails, has_set_budget(builder))
        with cgutils.if_unlikely(builder, fails):
            self.call_conv.return_user_exc(builder, check.error, (check.message,))


def _call_check(callee: Any, signature: Any) -> Check | None:
    """The check for a call: a method's own from `@requires`, or that of a built-in function."""
    if isinstance(callee, types.BoundFunction) and isinstance(callee.this, types.BaseNamedTuple):
        method, _ = callee.typing_key
        return getattr(method, "check", None)
    # A class such as np.int32 converts as `int` does.
    function = int if isinstance(callee, types.NumberClass) else getattr(callee, "typing_key", None)
    return _arithmetic_check(function, signature.args, signature.return_type)


def _arithmetic_check(operation: Any, operands: Any, result: Any) -> Check | None:
    """The check that an operation needs on these operand types, if any."""
    numeric = types.Number | types.Boolean
    if not operands or not all(isinstance(operand, numeric) for operand in operands):
        return None
    has_float = any(isinstance(operand, types.Float) for operand in operands)
    if operation in _DIVISIONS:
        return _FLOAT_DIVISOR if has_float else _DIVISOR
    if operation in _SHIFTS:
        return _SHIFT
    if operation in _POWERS and isinstance(result, types.Integer):
        return _EXPONENT
    if operation in _ROUNDINGS and has_float and result in types.signed_domain:
        return _FITS_AN_INT
    return None
