"""Chooses the generations of a very long run that its history keeps and that tables show."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gpengine import limits
from gpengine.compiler.kernel import kernel

# The sample has every generation below twice this, and then this many for each doubling.
ROWS_A_DOUBLING = 64


@kernel
def next_sampled(generation: int, last_generation: int) -> int:
    """The first generation after this one that is in the sample."""
    step = 1
    while last_generation > limits.WHOLE_HISTORY and generation >= 2 * ROWS_A_DOUBLING * step:
        step *= 2
    return (generation // step + 1) * step


@lru_cache(maxsize=32)
def sampled_generations(last_generation: int) -> NDArray[np.int64]:
    """All the generations up to the last or, if there are very many, about a thousand of them.

    >>> len(sampled_generations(50)), len(sampled_generations(10_000_000))
    (51, 1166)
    """
    if last_generation <= limits.WHOLE_HISTORY:
        return np.arange(last_generation + 1)
    generations = [0]
    while generations[-1] < last_generation:
        generations.append(min(next_sampled(generations[-1], last_generation), last_generation))
    return np.array(generations)
