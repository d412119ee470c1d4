"""Breeds a multi-gene child: its parent, with one gene added, removed or altered."""

from typing import NamedTuple

from gpengine.compiler.instructions import signed
from gpengine.compiler.kernel import kernel, record, subroutine
from gpengine.kernels.random import Random
from gpengine.population import copy_genome
from gpengine.records import Array
from gpengine.representations.base import Parents
from gpengine.representations.multigene.genes import GeneMaker
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.variation.points import Grafter, Point

ATTEMPTS = 6  # To make a change that is within the size limits. After that the child is a copy.
# A gene is added or removed if a draw is below these in turn, and otherwise one is altered.
ADD_BELOW, REMOVE_BELOW = 0.25, 0.33
# How a gene is altered, if not by crossover. The rest of the draws change one node.
REGROW_BELOW, WRAP_BELOW, HOIST_BELOW = 0.25, 0.5, 0.65


@record
class GeneBreeding(NamedTuple):
    """The variation of multi-gene models, within the limits on their size."""

    maker: GeneMaker
    grafter: Grafter
    model_size: int
    crossover: float

    @kernel
    def breed(self, arena: Arena, parents: Parents, offspring: Array, place: int) -> None:
        population, random, graph = parents.population, parents.random, arena.graph
        mother = parents.selection.select(population, random)
        copy_genome(population.genomes, mother, offspring, place)
        genes = offspring[place]
        count = count_genes(arena, genes)
        for _ in range(ATTEMPTS):
            draw, chosen = random.draw_share(), random.below(count)
            if ADD_BELOW <= draw < REMOVE_BELOW and count > 1:
                genes[chosen], genes[count - 1] = genes[count - 1], graph.constant_code
                return
            room = self.model_size - population.size[mother]
            if draw < ADD_BELOW:
                gene = self.new_gene(arena, parents)
                chosen = count if count < len(genes) else chosen
            else:
                gene = self.altered(arena, parents, signed(genes[chosen]))
            room += graph.tree_size(genes[chosen]) if chosen < count else 0
            if graph.tree_size(gene) <= min(room, self.grafter.max_size) and not _has(genes, gene):
                genes[chosen] = gene
                return

    @kernel
    def new_gene(self, arena: Arena, parents: Parents) -> int:
        if parents.random.chance(self.crossover):
            return self.donated(arena, parents)
        return self.maker.gene(arena, parents.random)

    @kernel
    def altered(self, arena: Arena, parents: Parents, gene: int) -> int:
        random = parents.random
        is_crossover, draw = random.chance(self.crossover), random.draw_share()
        # The donor's subtree comes first, since the grafter remembers the way to only one point.
        subtree = self.donated(arena, parents) if is_crossover else gene
        point = self.any_point(arena, gene, random)
        old = signed(point.subtree)
        if not is_crossover:
            subtree = self.mutated(arena, old, draw, random)
        return gene if subtree == old else signed(self.grafter.graft(arena, point, subtree))

    @kernel
    def mutated(self, arena: Arena, old: int, draw: float, random: Random) -> int:
        """What takes the place of a subtree, by the mutation that `draw` selects."""
        if draw < REGROW_BELOW:
            return self.maker.gene(arena, random)
        if draw < WRAP_BELOW:
            return self.maker.wrap(arena, old, random)
        if draw < HOIST_BELOW and arena.graph.nodes[old].arity:
            return signed(arena.graph.children[old, random.below(arena.graph.arity_at(old))])
        return self.maker.changed_node(arena, old, random)

    @subroutine
    def donated(self, arena: Arena, parents: Parents) -> int:
        """A gene of a second parent or, half of the time, a subtree of it."""
        population, random = parents.population, parents.random
        genes = population.genomes[parents.selection.select(population, random)]
        gene = signed(genes[random.below(count_genes(arena, genes))])
        return gene if random.chance(0.5) else signed(self.any_point(arena, gene, random).subtree)

    @kernel
    def any_point(self, arena: Arena, gene: int, random: Random) -> Point:
        internal_share = arena.graph.nodes[gene].internals / arena.graph.tree_size(gene)
        return self.grafter.choose_point(arena, gene, internal_share, random)


@kernel
def count_genes(arena: Arena, genes: Array) -> int:
    """The genes come first in a genome, and the bare `constant` fills the places after them."""
    count = 0
    for gene in genes:
        count += gene != arena.graph.constant_code
    return count


@kernel
def _has(genes: Array, gene: int) -> bool:
    matches = 0
    for other in genes:
        matches += other == gene
    return matches > 0
