"""Emits sums over rows of floats in vector registers.

The compiler vectorises a sum only if it may reorder it, which would make results depend on the
processor. These fix the order: each lane has its own sum, and the lanes are then added in pairs.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

LANES = 16
_FLOAT, _INDEX = ir.DoubleType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)

# Given a builder and a function that loads an argument's floats, it emits the term to be added.
Term = Callable[[Any, Callable[[int], Any]], Any]


def vector_sum(typing_context: Any, values: Any) -> Any:
    return types.float64(values), _summing(lambda builder, load: load(0))


def absolute_sum(typing_context: Any, values: Any) -> Any:
    def term(builder: Any, load: Callable[[int], Any]) -> Any:
        value = load(0)
        suffix = f"v{LANES}f64" if value.type == _VECTOR else "f64"
        prototype = ir.FunctionType(value.type, [value.type])
        fabs = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.fabs.{suffix}")
        return builder.call(fabs, [value])

    return types.float64(values), _summing(term)


def centred_dot(
    typing_context: Any, first: Any, first_centre: Any, second: Any, second_centre: Any
) -> Any:
    def term(builder: Any, load: Callable[[int], Any]) -> Any:
        return builder.fmul(builder.fsub(load(0), load(1)), builder.fsub(load(2), load(3)))

    return types.float64(first, types.float64, second, types.float64), _summing(term)


def _summing(term: Term) -> Callable[..., Any]:
    """An emitter that sums a term. Its arguments are floats, or rows that are contiguous."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = {
            place: context.make_array(kind)(context, builder, arguments[place])
            for place, kind in enumerate(signature.args)
            if isinstance(kind, types.Array)
        }

        def load(kind: Any, index: Any, place: int) -> Any:
            if place not in rows:
                return _repeated(builder, arguments[place]) if kind == _VECTOR else arguments[place]
            address = builder.gep(rows[place].data, [index])
            return builder.load(builder.bitcast(address, kind.as_pointer()), align=8)

        def add_terms(kind: Any, start: Any, stop: Any, initial: Any) -> Any:
            total = cgutils.alloca_once_value(builder, initial)
            step = stop.type(LANES if kind == _VECTOR else 1)
            with cgutils.for_range_slice(builder, start, stop, step) as (index, _):
                added = term(builder, partial(load, kind, index))
                builder.store(builder.fadd(builder.load(total), added), total)
            return builder.load(total)

        length = rows[0].nitems
        whole = builder.and_(length, length.type(-LANES))
        lanes = add_terms(_VECTOR, length.type(0), whole, _VECTOR([0.0] * LANES))
        return add_terms(_FLOAT, whole, length, _sum_of_lanes(builder, lanes))

    return emit


def pick_lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    """Emit a shuffle that gathers these lanes of a vector."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


def _repeated(builder: Any, value: Any) -> Any:
    return pick_lanes(builder, builder.bitcast(value, ir.VectorType(_FLOAT, 1)), [0] * LANES)


def _sum_of_lanes(builder: Any, lanes: Any) -> Any:
    while (half := lanes.type.count // 2) > 0:
        low, high = list(range(half)), list(range(half, 2 * half))
        lanes = builder.fadd(pick_lanes(builder, lanes, low), pick_lanes(builder, lanes, high))
    return builder.bitcast(lanes, _FLOAT)
