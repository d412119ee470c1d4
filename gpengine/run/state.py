"""The complete state of a run, and the statuses that the compiled loop returns.

All that changes is held in arrays, so the compiled loop can return, for Python to give it more
room, and then go on where it stopped.
"""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import record
from gpengine.kernels.random import Random
from gpengine.population import Population
from gpengine.problems.evaluation.scoring import Scoring
from gpengine.records import Array
from gpengine.representations.base import Genomes
from gpengine.run.budget import Budget
from gpengine.search.base import Survival
from gpengine.search.fitness import FitnessFunction
from gpengine.search.selection.base import Selector
from gpengine.stages.automatic import StagingRule

# Why the compiled loop returned.
FINISHED, CANCELLED, NODES_FULL, HISTORY_FULL, PROGRAMS_FULL, UNPREPARED = range(6)
EVOLVED, RECORDED = range(6, 8)  # Only where a batch pauses at the end of each run.

PROGRESS = np.dtype(
    [
        ("generation", "i8"),
        ("cohort_size", "i8"),  # The individuals that are made, and not yet scored.
        ("born", "i8"),  # Into this generation.
        ("stage", "i8"),
        ("early_individuals", "i8"),  # Those of generations that an early stage had to itself.
        ("least_error", "f8"),  # On the present cases.
        ("last_gain", "i8"),  # The generation in which `least_error` last fell.
        ("last_shrunk", "i8"),  # The generation in which a staging rule last took fewer cases.
        ("best_loss", "f8"),  # What the best was chosen by.
        ("best_error", "f8"),
        ("best_hits", "i8"),
        ("rows", "i8"),  # Of its history, so far.
        ("next_sampled", "i8"),  # The next generation that gets a row, whatever happens in it.
        ("least_recorded", "f8"),  # The least error in the stage's rows.
        ("has_best", "?"),
        ("is_random", "?"),  # Whether this generation is random, not bred.
        ("must_freeze", "?"),
        ("solved", "?"),
        ("ended", "?"),
    ],
    align=True,
)


@record
class RunState(NamedTuple):
    """The components, population and progress of the current run."""

    budget: Budget
    genomes: Genomes
    scoring: Scoring
    search: Survival
    selection: Selector
    fitness: FitnessFunction
    staging: StagingRule
    stages: Array
    phases: Array
    population: Population
    random: Random
    progress: Array
