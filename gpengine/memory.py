"""How much memory a worker is given, and whether the machine has it."""

from dataclasses import dataclass
from math import ceil

from gpengine.experiment import Experiment
from gpengine.free_memory import free_memory
from gpengine.methods import LEXICASES
from gpengine.plugins.declaration import Kind
from gpengine.problems.ant import AntProblem
from gpengine.problems.boolean import BooleanProblem
from gpengine.settings import SettingError
from gpengine.stage import Pick

WORD_BITS = 64
WALK_WORDS = 16
LANES = 8  # The most numbers that a processor works on at once.


@dataclass(frozen=True)
class Room:
    """The sizes that a batch's buffers start with. They change its speed, never its results."""

    nodes_per_individual: int = 128
    value_bytes: int = 64 * 2**20
    least_value_words: int = 8  # Less than a cache line for each node saves little and is slow.
    block_words: int = 128  # Where values cannot be kept, a block should fit the processor's cache.
    program_codes: int = 2**16
    sample_bytes: int = 8 * 2**20

    def arena_nodes(self, experiment: Experiment) -> int:
        nodes = min(self.nodes_per_individual * experiment.population, 2**23)
        if isinstance(experiment.problem.definition, AntProblem):  # Compacting forgets its walks.
            return max(nodes, min(4 * nodes, 2**18))
        return nodes

    def value_words(self, experiment: Experiment, nodes: int) -> int:
        """How many 64-bit words each node keeps its value in: a word is 64 truths, or a number."""
        affordable = max(self.value_bytes // (8 * nodes), self.least_value_words)
        if not isinstance(experiment.problem.definition, BooleanProblem):
            needed = ceil(experiment.problem.cases / LANES) * LANES
        else:
            needed = words_for(experiment.problem.cases)
        width = needed if needed <= affordable else min(affordable, self.block_words)
        return max(width, table_words(experiment))


DEFAULT_ROOM = Room()

# About 20 nodes a tree are live, and an arena that has just doubled has room for four times that.
PEAK_NODES_PER_TREE = 100
BASE_BYTES = 2**25
DATA_COPIES = 2  # A run's rows are put in order, and then in the batch.


def words_for(cases: int) -> int:
    return ceil(cases / WORD_BITS)


def table_words(experiment: Experiment) -> int:
    """The length of the longest truth table of an ADF or a frozen function."""
    return words_for(2 ** len(experiment.language.arguments))


def cases_kept(experiment: Experiment) -> int:
    """On how many cases each individual's errors are kept, for lexicase or a plug-in."""
    readers = filter(None, map(experiment.piece, (Kind.SELECTION, Kind.FITNESS)))
    is_asked = any(each.declaration.facts["case_errors"] for each in readers)
    if not is_asked and experiment.selection not in LEXICASES:
        return 0
    stages, phases = experiment.stages, experiment.language.phases
    counts = [phase.problem.cases for phase in phases[:-1]] + [each.cases or 0 for each in stages]
    stays_small = stages and stages[-1].pick is Pick.REDRAWN and stages[-1].generations is None
    grows = not stays_small or any(each.pick is Pick.AUTOMATIC for each in stages)
    return max([*counts, experiment.problem.cases if grows else 0])


def workers_that_fit(experiment: Experiment) -> int:
    """How many workers can run the experiment at once. Refuse it if not even one can."""
    trees = experiment.population * experiment.language.most_branches
    return _times_available(experiment, PEAK_NODES_PER_TREE * trees)


def check_arena_fits(experiment: Experiment, nodes: int) -> None:
    _times_available(experiment, nodes)


def _times_available(experiment: Experiment, nodes: int) -> int:
    # A node takes 48 bytes, and then its children and its value or its walk.
    node_bytes = 48 + 4 * experiment.language.greatest_arity
    is_ant = isinstance(experiment.problem.definition, AntProblem)
    node_bytes += 8 * (WALK_WORDS if is_ant else DEFAULT_ROOM.value_words(experiment, nodes))
    needed = BASE_BYTES + nodes * node_bytes + 8 * experiment.population * cases_kept(experiment)
    needed += DATA_COPIES * len(data.body) if (data := experiment.problem.data) else 0
    available = free_memory()
    if needed > available:
        raise SettingError(
            "population", f"needs {needed / 1e9:.1f} GB of memory; {available / 1e9:.1f} GB is free"
        )
    return available // needed
