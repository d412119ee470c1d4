"""How much memory a worker is given, and whether the machine has it."""

from dataclasses import dataclass

import psutil

from gpengine.errors import InputError
from gpengine.experiment import Experiment


@dataclass(frozen=True)
class Room:
    """The sizes that a batch's buffers start with. They change its speed, never its results."""

    nodes_per_individual: int = 128
    value_bytes: int = 64 * 2**20
    program_codes: int = 2**16

    def arena_nodes(self, experiment: Experiment) -> int:
        return self.nodes_per_individual * experiment.population


DEFAULT_ROOM = Room()


def workers_that_fit(experiment: Experiment) -> int:
    """How many workers can run the experiment at once. Refuse it if not even one can."""
    # Leave room for the arena to double while the old one is still held.
    return _times_available(experiment, 3 * DEFAULT_ROOM.arena_nodes(experiment))


def check_arena_fits(experiment: Experiment, nodes: int) -> None:
    _times_available(experiment, nodes)


def _times_available(experiment: Experiment, nodes: int) -> int:
    arity = max(primitive.arity for primitive in experiment.language.primitives)
    # A node has 16 bytes of its own, 20 of bookkeeping and value, and 4 for each child.
    needed = nodes * (36 + 4 * arity) + DEFAULT_ROOM.value_bytes
    available = psutil.virtual_memory().available
    if needed > available:
        raise InputError(
            f"a population of {experiment.population:,} needs about {needed / 1e9:.1f} GB "
            f"of memory, and {available / 1e9:.1f} GB is free"
        )
    return available // needed
