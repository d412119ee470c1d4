"""The even-parity and odd-parity problems."""

import numpy as np

from gpengine.problems.boolean.definition import AND, NAND, NOR, OR, BooleanProblem, data_inputs


def parity(inputs: int, remainder: int) -> BooleanProblem:
    """True when the number of true inputs leaves this remainder on division by two."""
    return BooleanProblem(
        family="parity",
        inputs=data_inputs(inputs),
        functions=(AND, OR, NAND, NOR),
        target=lambda case: np.bitwise_count(case) % 2 == remainder,
    )
