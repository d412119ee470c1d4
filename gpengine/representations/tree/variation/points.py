"""Chooses a crossover or mutation point in a tree, and puts another subtree there."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.instructions import branchless_select, unsigned
from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.records import Array
from gpengine.representations.tree.arena import Arena

INTERNAL_POINT_CHANCE = 0.9

# One step from a root towards a point: the node left, and which of its children was taken.
STEP = np.dtype([("node", "u4"), ("position", "u4")])


class Point(NamedTuple):
    """A position in a tree, and the subtree that is there."""

    root: int
    subtree: int
    steps: int  # Down from the root.
    internal: bool
    rank: int  # Among the nodes of its kind, in prefix order.


@record
class Grafter(NamedTuple):
    """Chooses points and replaces their subtrees. It keeps the path to the last point chosen."""

    max_depth: int
    max_size: int
    path: Array

    @classmethod
    def allocate(cls, max_depth: int, max_size: int) -> Grafter:
        return cls(max_depth, max_size, np.empty(max_depth, STEP))

    @kernel
    def choose_point(
        self, arena: Arena, root: int, internal_chance: float, random: Random
    ) -> Point:
        """Pick an internal node or a leaf, and then uniformly within that kind."""
        internal = arena.graph.nodes[root].internals > 0 and random.chance(internal_chance)
        return self.walk_to(arena, root, internal, random.below(_count_kind(arena, root, internal)))

    @kernel
    def walk_to(self, arena: Arena, root: int, internal: bool, wanted: int) -> Point:
        """Find the internal node, or leaf, of rank `wanted` in prefix order, and keep the path."""
        graph = arena.graph
        node, steps, rank = unsigned(root), 0, wanted  # The rank is counted from the current node.
        while (rank if internal else graph.nodes[node].arity) > 0:
            rank -= internal
            position, child = 0, graph.children[node, 0]
            for later in range(1, graph.arity_at(node)):
                # Once it is within a child it stays so. A branch would often be mispredicted.
                count = _count_kind(arena, child, internal)
                beyond = rank >= count
                rank = branchless_select(beyond, rank - count, rank)
                child = branchless_select(beyond, graph.children[node, later], child)
                position += beyond
            self.path[steps].node, self.path[steps].position = node, position
            node = child
            steps += 1
        return Point(root, node, steps, internal, wanted)

    @kernel
    def graft(self, arena: Arena, point: Point, subtree: int) -> int:
        """The root of a tree with the subtree at the point, or the old root if that is too big."""
        graph = arena.graph
        depth = point.steps + graph.nodes[subtree].height
        growth = graph.tree_size(subtree) - graph.tree_size(point.subtree)
        if depth > self.max_depth or graph.tree_size(point.root) + growth > self.max_size:
            return point.root
        for step in range(point.steps - 1, -1, -1):
            original = self.path[step].node
            arena.copy_children(original)
            arena.set_next_child(self.path[step].position, subtree)
            subtree = arena.add_node(graph.nodes[original].code)
        graph.originals[subtree] = point.root
        return subtree


@kernel
def _count_kind(arena: Arena, root: int, internal: bool) -> int:
    """The number of internal nodes, or else of leaves, under a root."""
    return arena.graph.nodes[root].internals if internal else arena.graph.nodes[root].leaves
