"""How much memory a worker is given, and whether the machine has it."""

from dataclasses import dataclass

import psutil

from gpengine.experiment import Experiment
from gpengine.settings import SettingError


@dataclass(frozen=True)
class Room:
    """The sizes that a batch's buffers start with. They change its speed, never its results."""

    nodes_per_individual: int = 128
    value_bytes: int = 64 * 2**20
    program_codes: int = 2**16

    def arena_nodes(self, experiment: Experiment) -> int:
        return min(self.nodes_per_individual * experiment.population, 2**23)


DEFAULT_ROOM = Room()

# About 20 nodes a tree are live, and an arena that has just doubled has room for four times that.
PEAK_NODES_PER_TREE = 100


def workers_that_fit(experiment: Experiment) -> int:
    """How many workers can run the experiment at once. Refuse it if not even one can."""
    trees = experiment.population * (1 + len(experiment.adf_arities))
    return _times_available(experiment, PEAK_NODES_PER_TREE * trees)


def check_arena_fits(experiment: Experiment, nodes: int) -> None:
    _times_available(experiment, nodes)


def _times_available(experiment: Experiment, nodes: int) -> int:
    arity = max(primitive.arity for primitive in experiment.language.primitives)
    # A node has 16 bytes of its own, 28 of bookkeeping and value, and 4 for each child.
    needed = nodes * (44 + 4 * arity) + DEFAULT_ROOM.value_bytes
    available = psutil.virtual_memory().available
    if needed > available:
        raise SettingError(
            "population", f"needs {needed / 1e9:.1f} GB of memory; {available / 1e9:.1f} GB is free"
        )
    return available // needed
