"""Koza's subtree crossover."""

from typing import NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.variation.points import INTERNAL_POINT_CHANCE, Grafter


@record
class SubtreeCrossover(NamedTuple):
    """Two trees swap subtrees."""

    hers: Grafter
    his: Grafter

    @kernel
    def cross(self, arena: Arena, mother: int, father: int, random: Random) -> tuple[int, int]:
        her_point = self.hers.choose_point(arena, mother, INTERNAL_POINT_CHANCE, random)
        his_point = self.his.choose_point(arena, father, INTERNAL_POINT_CHANCE, random)
        return (
            self.hers.graft(arena, her_point, his_point.subtree),
            self.his.graft(arena, his_point, her_point.subtree),
        )
