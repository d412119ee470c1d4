"""The tree representation's compiled side: creates, breeds and stores tree genomes."""

from typing import NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.evaluation.graph import Programs
from gpengine.problems.language import Language
from gpengine.records import CODES_IN_A_NUMBER, Array
from gpengine.representations.base import Parents
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.compaction import make_room
from gpengine.representations.tree.encoding import write_tree
from gpengine.representations.tree.initialisation import HalfAndHalf
from gpengine.representations.tree.variation.breeding import Breeding
from gpengine.representations.tree.variation.tuning import ConstantTuner, NoTuner


@record
class TreeGenomes(NamedTuple):
    """The `Genomes` for trees. A genome is a row of roots in the arena: ADFs, then outputs."""

    arena: Arena
    initialiser: HalfAndHalf
    breeding: Breeding
    tuner: ConstantTuner | NoTuner
    nodes_per_event: int  # The most that creating an individual, or breeding once, can add.
    best: Array  # One row: the best individual of each phase so far, end to end.
    stack: Array  # Working space for writing a tree out.

    @property
    def capacity(self) -> int:
        return len(self.arena.graph.nodes)

    def with_capacity(self, language: Language, nodes: int) -> TreeGenomes:
        return self._replace(arena=self.arena.enlarged(language, nodes))

    @kernel
    def begin_run(self) -> None:
        self.arena.clear_nodes()
        self.best.fill(0)

    @kernel
    def begin_population(self) -> None:
        self.initialiser.forget_individuals()

    @kernel
    def is_full(self) -> bool:
        return self.arena.free_nodes() < self.nodes_per_event

    @kernel
    def free_room(self, population: Population, offspring: Population) -> bool:
        roots = population.genomes, offspring.genomes, self.best
        return make_room(self.arena, roots, self.nodes_per_event)

    @kernel
    def create(self, population: Population, place: int, random: Random) -> None:
        self.initialiser.create(self.arena, population, place, random)

    @kernel
    def breed(self, parents: Parents, offspring: Array, places: Span) -> int:
        children = self.breeding.breed(self.arena, parents, offspring, places)
        for place in range(places.start, places.start + children):
            self.tuner.tune(self.arena, parents, offspring, place)
        return children

    @kernel
    def programs_of(self, population: Population) -> Programs:
        return Programs(self.arena.graph, population.genomes)

    @kernel
    def size_of(self, population: Population, individual: int) -> int:
        size = 0
        for branch in range(population.phase[0].branches):
            size += self.arena.graph.tree_size(population.genomes[individual, branch])
        return size

    @kernel
    def keep_as_best(self, population: Population, individual: int) -> None:
        phase = population.phase[0]
        for branch in range(phase.branches):
            self.best[0, phase.first_branch + branch] = population.genomes[individual, branch]

    @kernel
    def recall_best(self, population: Population) -> None:
        phase = population.phase[0]
        for branch in range(phase.branches):
            population.genomes[0, branch] = self.best[0, phase.first_branch + branch]

    @kernel
    def best_size(self) -> int:
        size = 0
        for root in self.best.flat:
            size += self.arena.graph.tree_size(root)
        return size

    @kernel
    def write_best(self, codes: Array, start: int) -> int:
        if start + self.best_size() * (1 + CODES_IN_A_NUMBER) > len(codes):
            return -1
        end = start
        for root in self.best.flat:
            end = write_tree(self.arena, root, codes, end, self.stack)
        return end
