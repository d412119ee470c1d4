"""The majority problem."""

import numpy as np

from gpengine.problems.boolean.definition import AND, NOT, OR, BooleanProblem, data_inputs


def majority(inputs: int) -> BooleanProblem:
    """True when more than half of the inputs are true."""
    return BooleanProblem(
        family="majority",
        inputs=data_inputs(inputs),
        functions=(AND, OR, NOT),
        target=lambda case: np.bitwise_count(case) > inputs // 2,
    )
