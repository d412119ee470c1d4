"""The adder and multiplier problems. Operand `a` is a case's low bits, and `b` the next."""

from gpengine import limits
from gpengine.errors import InputError
from gpengine.problems.boolean.definition import AND, NAND, NOR, OR, BooleanProblem, numbered


def adder(bits: int, carry_in: bool) -> BooleanProblem:
    return BooleanProblem(
        family="adder",
        inputs=_operands(bits, ("carry",) if carry_in else ()),
        outputs=numbered("sum", bits + 1),
        functions=(AND, OR, NAND, NOR),
        target=lambda case: case % 2**bits + (case >> bits) % 2**bits + (case >> 2 * bits),
    )


def multiplier(bits: int) -> BooleanProblem:
    return BooleanProblem(
        family="multiplier",
        inputs=_operands(bits, ()),
        outputs=numbered("product", 2 * bits),
        functions=(AND, OR, NAND, NOR),
        target=lambda case: case % 2**bits * (case >> bits),
    )


def _operands(bits: int, extra_inputs: tuple[str, ...]) -> tuple[str, ...]:
    if (inputs := 2 * bits + len(extra_inputs)) > limits.BOOLEAN_INPUTS:
        raise InputError(f"would have {inputs} inputs; the limit is {limits.BOOLEAN_INPUTS}")
    return numbered("a", bits) + numbered("b", bits) + extra_inputs
