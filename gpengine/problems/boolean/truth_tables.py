"""Applies a truth table to 64 cases at once, by Shannon expansion.

Bit i of a table is the function's result when argument k equals bit k of i. A word holds the table
of six arguments, and a longer table has a word for each combination of the others.
"""

from collections.abc import Callable

from gpengine.compiler.instructions import look_up_bits
from gpengine.compiler.kernel import kernel
from gpengine.errors import MisuseError
from gpengine.records import Array


def tabulate(function: Callable[..., object], arity: int) -> int:
    """The truth table of a Python function of up to six arguments, as a signed word."""
    rows = ([bool(row >> k & 1) for k in range(arity)] for row in range(2**arity))
    results = [function(*arguments) for arguments in rows]
    if any(result not in (0, 1) for result in results):
        raise MisuseError("Boolean function", "it must return True or False; ~ is not `not`")
    table = sum(bool(result) << row for row, result in enumerate(results))
    return table - (table >> 63 << 64)


@kernel
def apply_table(
    tables: Array, arity: int, operands: Array, values: Array, node: int, words: int
) -> None:
    """Set the first words of a node's row of values from the rows of its operands."""
    table, result = tables[0], values[node]
    a = values[operands[0]]
    if arity == 1:
        for i in range(words):
            result[i] = _of_1(table, a[i])
        return
    b = values[operands[1]]
    if arity == 2:
        for i in range(words):
            result[i] = _of_2(table, a[i], b[i])
        return
    c = values[operands[2]]
    if arity == 3:
        for i in range(words):
            result[i] = _of_3(table, a[i], b[i], c[i])
        return
    d = values[operands[3]]
    if arity == 4:
        for i in range(words):
            result[i] = look_up_bits(table, (a[i], b[i], c[i], d[i]))
        return
    e = values[operands[4]]
    if arity == 5:
        for i in range(words):
            result[i] = look_up_bits(table, (a[i], b[i], c[i], d[i], e[i]))
        return
    f = values[operands[5]]
    if arity == 6:
        for i in range(words):
            result[i] = look_up_bits(table, (a[i], b[i], c[i], d[i], e[i], f[i]))
        return
    result[:words].fill(0)
    for others in range(1 << (arity - 6)):
        for i in range(words):
            applies = -1
            for k in range(arity - 6):
                applies &= values[operands[6 + k], i] ^ (((others >> k) & 1) - 1)
            result[i] |= applies & look_up_bits(
                tables[others], (a[i], b[i], c[i], d[i], e[i], f[i])
            )


@kernel
def _choose(condition: int, if_clear: int, if_set: int) -> int:
    """For each bit, take `if_set` where the condition is 1 and `if_clear` where it is 0."""
    return if_clear ^ ((if_clear ^ if_set) & condition)


@kernel
def _of_1(table: int, a: int) -> int:
    """Apply a truth table of one argument. `_of_2` and `_of_3` do so for two and three."""
    return _choose(a, -(table & 1), -((table >> 1) & 1))


@kernel
def _of_2(table: int, a: int, b: int) -> int:
    return _choose(b, _of_1(table, a), _of_1(table >> 2, a))


@kernel
def _of_3(table: int, a: int, b: int, c: int) -> int:
    return _choose(c, _of_2(table, a, b), _of_2(table >> 4, a, b))
