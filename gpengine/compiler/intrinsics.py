"""Emits the machine instructions that `instructions.py` declares.

Each function here takes numba's types of the arguments, and returns a signature and an emitter.
"""

import time
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import infer_global, make_intrinsic_template

from gpengine.compiler import instructions, vector_sums
from gpengine.compiler.guards import loop_budget

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)


@cache
def register_intrinsics() -> None:
    """Give numba the implementation of each instruction, once."""
    definitions = {
        instructions.count_ones: _count_ones,
        instructions.branchless_select: _either,
        instructions.look_up_bits: _look_up_bits,
        instructions.vector_sum: vector_sums.vector_sum,
        instructions.absolute_sum: vector_sums.absolute_sum,
        instructions.centred_dot: vector_sums.centred_dot,
        instructions.thread_seconds: _thread_seconds,
        instructions.set_loop_budget: loop_budget.set_loop_budget,
        instructions.charge_turns: loop_budget.charge_turns,
    }
    for declaration, definition in definitions.items():
        template = make_intrinsic_template(declaration, definition, declaration.__name__)
        infer_global(declaration, types.Function(template))


def _count_ones(typing_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


def _either(typing_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return if_true(types.boolean, if_true, if_true), emit


def _thread_seconds(typing_context: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        timespec, double = cgutils.alloca_once(builder, ir.ArrayType(_WORD, 2)), ir.DoubleType()
        prototype = ir.FunctionType(_INDEX, [_INDEX, timespec.type])
        read_clock = cgutils.get_or_insert_function(builder.module, prototype, "clock_gettime")
        builder.call(read_clock, [_INDEX(time.CLOCK_THREAD_CPUTIME_ID), timespec])
        parts = cgutils.unpack_tuple(builder, builder.load(timespec))
        seconds, nanoseconds = (builder.sitofp(part, double) for part in parts)
        return builder.fadd(seconds, builder.fmul(nanoseconds, double(1e-9)))

    return types.float64(), emit


def _look_up_bits(typing_context: Any, table: Any, operands: Any) -> Any:
    """Apply a truth table by Shannon expansion in vector registers, which numba cannot express.

    Each bit of the table becomes a lane of all ones or all zeros. Each operand, from the last, then
    chooses between the two halves.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = 2 ** len(operands)
        bits = builder.trunc(arguments[0], ir.IntType(count))
        bits = builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))
        lanes = builder.sext(bits, ir.VectorType(_WORD, count))
        for position in reversed(range(len(operands))):
            half = 2**position
            operand = builder.extract_value(arguments[1], position)
            condition = vector_sums.pick_lanes(
                builder, builder.bitcast(operand, ir.VectorType(_WORD, 1)), [0] * half
            )
            if_clear = vector_sums.pick_lanes(builder, lanes, list(range(half)))
            if_set = vector_sums.pick_lanes(builder, lanes, list(range(half, 2 * half)))
            lanes = builder.xor(if_clear, builder.and_(builder.xor(if_clear, if_set), condition))
        return builder.bitcast(lanes, _WORD)

    return types.int64(types.int64, operands), emit
