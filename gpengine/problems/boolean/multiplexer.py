"""The multiplexer problem."""

from gpengine.errors import InputError
from gpengine.problems.boolean.definition import AND, IF, NOT, OR, BooleanProblem, numbered

ADDRESS_BITS = {3: 1, 6: 2, 11: 3, 20: 4}


def multiplexer(inputs: int) -> BooleanProblem:
    """The data input that the address inputs point at. The address is a case's high bits."""
    if inputs not in ADDRESS_BITS:
        raise InputError(f"a multiplexer has 3, 6, 11 or 20 inputs, not {inputs}")
    address_bits = ADDRESS_BITS[inputs]
    data_bits = inputs - address_bits
    return BooleanProblem(
        family="multiplexer",
        inputs=numbered("d", data_bits) + numbered("a", address_bits),
        functions=(AND, OR, NOT, IF),
        target=lambda case: (case >> (case >> data_bits)) & 1 == 1,
    )
