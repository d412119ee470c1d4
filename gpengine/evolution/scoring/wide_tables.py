"""Shannon expansion of a whole word of table, in the processor's vector registers.

Numba has no vectors, so this writes the instructions itself. Each bit of the table becomes a lane
of all ones or all zeros. Each operand, from the last, then chooses between the two halves.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)


def _type_expand(typing_context: Any, table: Any, operands: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = 2 ** len(operands)
        bits = builder.trunc(arguments[0], ir.IntType(count))
        bits = builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))
        lanes = builder.sext(bits, ir.VectorType(_WORD, count))
        for position in reversed(range(len(operands))):
            half = 2**position
            operand = builder.extract_value(arguments[1], position)
            condition = _pick(
                builder, builder.bitcast(operand, ir.VectorType(_WORD, 1)), [0] * half
            )
            if_clear = _pick(builder, lanes, list(range(half)))
            if_set = _pick(builder, lanes, list(range(half, 2 * half)))
            lanes = builder.xor(if_clear, builder.and_(builder.xor(if_clear, if_set), condition))
        return builder.bitcast(lanes, _WORD)

    return types.int64(types.int64, operands), emit


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


expand = cast(Callable[[int, tuple[int, ...]], int], intrinsic(_type_expand))
