"""Everything that a run works on.

All that changes is held in arrays, so the compiled loop can return, for Python to give it more
room, and then go on where it stopped.
"""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.breeding import Breeding
from gpengine.evolution.case_set import CaseSet
from gpengine.evolution.initialisation import HalfAndHalf
from gpengine.evolution.kernel import record
from gpengine.evolution.pieces import Fitness, Scorer, Selection, Staging
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random
from gpengine.evolution.replacement import Replacement
from gpengine.records import Records

# Why the compiled loop returned.
FINISHED, CANCELLED, ARENA_FULL, PROGRAMS_FULL, UNPREPARED = range(5)
NO_THRESHOLD = -1.0

PROGRESS = np.dtype(
    [
        ("generation", "i8"),
        ("offspring_made", "i8"),  # And not yet in the population.
        ("born", "i8"),  # Into this generation.
        ("stage", "i8"),
        ("individuals", "i8"),
        ("early_individuals", "i8"),
        ("cases_scored", "i8"),
        ("least_error", "f8"),  # On the present cases.
        ("last_gain", "i8"),
        ("last_shrunk", "i8"),
        ("best_fitness", "f8"),
        ("best_hits", "i8"),
        ("has_best", "?"),
        ("is_fresh", "?"),  # Whether this generation is random, not bred.
        ("must_freeze", "?"),
        ("solved", "?"),
        ("ended", "?"),
    ],
    align=True,
)


@record
class RunState(NamedTuple):
    last_generation: int
    patience: int  # Generations with no gain, after which the run is given up.
    # The mean error that counts as right, or NO_THRESHOLD. Where the population keeps squared
    # errors it is the mean of those, which is 1 - R².
    threshold: float
    goal_cases: int
    nodes_per_event: int  # The most that creating an individual, or breeding once, can add.
    initialiser: HalfAndHalf
    scorer: Scorer
    selection: Selection
    fitness: Fitness
    staging: Staging
    variation: Breeding
    replacement: Replacement
    stages: Records
    phases: Records
    cases: CaseSet
    arena: Arena
    population: Population
    random: Random
    progress: Records
