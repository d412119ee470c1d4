"""How much memory a worker is given, and whether the machine has it."""

from dataclasses import dataclass
from math import ceil

import psutil

from gpengine.experiment import Experiment
from gpengine.settings import SettingError


@dataclass(frozen=True)
class Room:
    """The sizes that a batch's buffers start with. They change its speed, never its results."""

    nodes_per_individual: int = 128
    value_bytes: int = 64 * 2**20
    least_value_words: int = 8  # Less than a cache line for each node saves little and is slow.
    program_codes: int = 2**16

    def arena_nodes(self, experiment: Experiment) -> int:
        return min(self.nodes_per_individual * experiment.population, 2**23)

    def value_words(self, experiment: Experiment, nodes: int) -> int:
        """How many 64-bit words of cases each node keeps its value on."""
        affordable = max(self.value_bytes // (8 * nodes), self.least_value_words)
        return min(affordable, ceil(experiment.problem.cases / 64))


DEFAULT_ROOM = Room()

# About 20 nodes a tree are live, and an arena that has just doubled has room for four times that.
PEAK_NODES_PER_TREE = 100
BASE_BYTES = 2**25


def workers_that_fit(experiment: Experiment) -> int:
    """How many workers can run the experiment at once. Refuse it if not even one can."""
    trees = experiment.population * (1 + len(experiment.adf_arities))
    return _times_available(experiment, PEAK_NODES_PER_TREE * trees)


def check_arena_fits(experiment: Experiment, nodes: int) -> None:
    _times_available(experiment, nodes)


def _times_available(experiment: Experiment, nodes: int) -> int:
    arity = max(primitive.arity for primitive in experiment.language.primitives)
    # A node takes 36 bytes, and then its children and its value.
    needed = nodes * (36 + 4 * arity + 8 * DEFAULT_ROOM.value_words(experiment, nodes))
    needed += BASE_BYTES
    available = psutil.virtual_memory().available
    if needed > available:
        raise SettingError(
            "population", f"needs {needed / 1e9:.1f} GB of memory; {available / 1e9:.1f} GB is free"
        )
    return available // needed
