"""Koza's subtree crossover."""

from typing import NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.variation.points import INTERNAL_POINT_CHANCE, Grafter


@record
class SubtreeCrossover(NamedTuple):
    """Swaps a random subtree of one parent with one of the other."""

    mother_grafter: Grafter
    father_grafter: Grafter

    @kernel
    def cross(self, arena: Arena, mother: int, father: int, random: Random) -> tuple[int, int]:
        """Return the roots of both children. A child past the limits is a copy of its parent."""
        mother_point = self.mother_grafter.choose_point(
            arena, mother, INTERNAL_POINT_CHANCE, random
        )
        father_point = self.father_grafter.choose_point(
            arena, father, INTERNAL_POINT_CHANCE, random
        )
        return (
            self.mother_grafter.graft(arena, mother_point, father_point.subtree),
            self.father_grafter.graft(arena, father_point, mother_point.subtree),
        )
