"""Subtree, shrink and point mutation, as in Poli, Langdon and McPhee's Field Guide."""

from typing import NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.representations.tree.variation.points import INTERNAL_POINT_CHANCE
from gpengine.representations.tree.variation.trees import Trees


@record
class Regrowth(NamedTuple):
    """Replaces a subtree with a random one. This is both subtree mutation and shrink mutation."""

    internal_chance: float
    depth: int

    @kernel
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        point = trees.pick_point(tree, self.internal_chance)
        return trees.replace_at(point, trees.grow(self.depth))


@record
class PointMutation(NamedTuple):
    """Gives a uniformly chosen node another primitive of the same arity."""

    unused: int = 0

    @kernel
    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        internal_share = trees.arena.graph.nodes[tree].internals / trees.size_of(tree)
        point = trees.pick_point(tree, internal_share)
        return trees.replace_at(point, trees.substitute(point.subtree))


SUBTREE_MUTATION = Regrowth(INTERNAL_POINT_CHANCE, depth=5)  # As in ECJ.
SHRINK_MUTATION = Regrowth(1.0, depth=1)
