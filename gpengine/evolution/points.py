"""Choosing a point in a tree, and putting another subtree there."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.kernel import kernel
from gpengine.evolution.random import Random
from gpengine.records import Records

INTERNAL_POINT_CHANCE = 0.9

# One step from a root towards a point: the node left, and which of its children was taken.
STEP = np.dtype([("node", "u4"), ("position", "u4")])


class Point(NamedTuple):
    root: int
    subtree: int
    steps: int


@kernel
def choose_point(arena: Arena, root: int, path: Records, random: Random) -> Point:
    """Pick an internal node or a leaf, uniformly within its kind, and write the way to it."""
    internal = arena.nodes[root].internals > 0 and random.chance(INTERNAL_POINT_CHANCE)
    # The point's rank among its kind in prefix order, counted from the current node.
    rank = random.below(_count_kind(arena, root, internal))
    node, steps = root, 0
    while (rank if internal else arena.nodes[node].arity) > 0:
        rank -= internal
        position = 0
        for earlier in range(arena.nodes[node].arity - 1):
            # Arithmetic in place of a branch, which would be mispredicted half the time.
            count = _count_kind(arena, arena.children[node, earlier], internal)
            beyond = (position == earlier) & (rank >= count)
            rank -= count * beyond
            position += beyond
        path[steps].node, path[steps].position = node, position
        node = arena.children[node, position]
        steps += 1
    return Point(root, node, steps)


@kernel
def graft(arena: Arena, point: Point, path: Records, subtree: int) -> int:
    """The root of a tree with the subtree at the point. Only the path to it is new."""
    for step in range(point.steps - 1, -1, -1):
        original = path[step].node
        for position in range(arena.nodes[original].arity):
            arena.set_next_child(position, arena.children[original, position])
        arena.set_next_child(path[step].position, subtree)
        subtree = arena.add_node(arena.nodes[original].code)
    return subtree


@kernel
def _count_kind(arena: Arena, root: int, internal: bool) -> int:
    return arena.nodes[root].internals if internal else arena.nodes[root].leaves
