"""Multi-gene genomes in compiled code. A genome is a row of its genes' roots in a tree arena."""

from typing import NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.kernels.span import Span
from gpengine.population import Population, copy_genome
from gpengine.problems.evaluation.graph import Programs
from gpengine.problems.language import Language
from gpengine.records import CODES_IN_A_NUMBER, Array
from gpengine.representations.base import Parents
from gpengine.representations.multigene.breeding import GeneBreeding, count_genes
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.compaction import make_room
from gpengine.representations.tree.encoding import write_tree

MAX_FIRST_GENES = 4


@record
class GeneGenomes(NamedTuple):
    """The `Genomes` of the multi-gene representation."""

    arena: Arena
    breeding: GeneBreeding
    nodes_per_event: int  # The most that creating an individual, or breeding once, can add.
    best: Array  # One row.
    stack: Array  # Working space for writing a gene out.

    @property
    def capacity(self) -> int:
        return len(self.arena.graph.nodes)

    def with_capacity(self, language: Language, nodes: int) -> GeneGenomes:
        return self._replace(arena=self.arena.enlarged(language, nodes))

    @kernel
    def begin_run(self) -> None:
        self.arena.clear_nodes()
        self.best.fill(0)

    @kernel
    def begin_population(self) -> None:
        pass

    @kernel
    def is_full(self) -> bool:
        return self.arena.free_nodes() < self.nodes_per_event

    @kernel
    def free_room(self, population: Population, offspring: Population) -> bool:
        roots = population.genomes, offspring.genomes, self.best
        return make_room(self.arena, roots, self.nodes_per_event)

    @kernel
    def create(self, population: Population, place: int, random: Random) -> None:
        """A few random genes. One that would be past a size limit is a variable instead."""
        genes, breeding, graph = population.genomes[place], self.breeding, self.arena.graph
        genes.fill(graph.constant_code)
        room = breeding.model_size
        for slot in range(1 + random.below(min(MAX_FIRST_GENES, len(genes)))):
            if room:
                gene = breeding.maker.gene(self.arena, random)
                fits = graph.tree_size(gene) <= min(room, breeding.grafter.max_size)
                genes[slot] = gene if fits else random.below(breeding.maker.inputs)
                room -= graph.tree_size(genes[slot])

    @kernel
    def breed(self, parents: Parents, offspring: Array, places: Span) -> int:
        self.breeding.breed(self.arena, parents, offspring, places.start)
        return 1

    @kernel
    def programs_of(self, population: Population) -> Programs:
        return Programs(self.arena.graph, population.genomes)

    @kernel
    def size_of(self, population: Population, individual: int) -> int:
        return self.nodes_in(population.genomes[individual])

    @kernel
    def keep_as_best(self, population: Population, individual: int) -> None:
        copy_genome(population.genomes, individual, self.best, 0)

    @kernel
    def recall_best(self, population: Population) -> None:
        copy_genome(self.best, 0, population.genomes, 0)

    @kernel
    def best_size(self) -> int:
        return self.nodes_in(self.best[0])

    @kernel
    def write_best(self, codes: Array, start: int) -> int:
        if start + self.best_size() * (1 + CODES_IN_A_NUMBER) > len(codes):
            return -1
        end = start
        for gene in self.best[0, : count_genes(self.arena, self.best[0])]:
            end = write_tree(self.arena, gene, codes, end, self.stack)
        return end

    @kernel
    def nodes_in(self, genes: Array) -> int:
        size = 0
        for gene in genes:
            size += (
                self.arena.graph.tree_size(gene) if gene != self.arena.graph.constant_code else 0
            )
        return size
