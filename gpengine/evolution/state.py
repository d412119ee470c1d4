"""Everything that a run works on.

All that changes is held in arrays, so the compiled loop can return, for Python to give it more
room, and then go on where it stopped.
"""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.initialisation import HalfAndHalf
from gpengine.evolution.kernel import record
from gpengine.evolution.pieces import Scorer, Selection, Staging, Variation
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random
from gpengine.records import Records

# Why the compiled loop returned.
FINISHED, CANCELLED, ARENA_FULL, PROGRAMS_FULL = range(4)

PROGRESS = np.dtype(
    [
        ("generation", "i8"),
        ("offspring_made", "i8"),
        ("stage", "i8"),
        ("cases_scored", "i8"),
        ("goal_generations", "i8"),
        ("best_fitness", "f8"),
        ("best_hits", "i8"),
        ("solved", "?"),
        ("ended", "?"),
    ],
    align=True,
)


@record
class RunState(NamedTuple):
    last_generation: int
    nodes_per_event: int  # The most that creating an individual, or breeding once, can add.
    initialiser: HalfAndHalf
    scorer: Scorer
    selection: Selection
    variation: Variation
    staging: Staging
    arena: Arena
    population: Population
    random: Random
    progress: Records
    cancelled: Records
