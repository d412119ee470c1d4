import numpy as np

from gpengine.problems.boolean import AND, NAND, NOR, OR, BooleanProblem, data_inputs


def even_parity(inputs: int) -> BooleanProblem:
    """True when an even number of the inputs are true."""
    return BooleanProblem(
        inputs=data_inputs(inputs),
        functions=(AND, OR, NAND, NOR),
        target=lambda case: np.bitwise_count(case) % 2 == 0,
    )
