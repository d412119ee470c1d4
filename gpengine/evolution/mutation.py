"""Mutations, as Poli, Langdon and McPhee's Field Guide describes them. Each returns a new root."""

from typing import NamedTuple

from gpengine.evolution.arena import Arena
from gpengine.evolution.grammar import Grammar
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.points import INTERNAL_POINT_CHANCE, Grafter
from gpengine.evolution.random import Random

GROWN_DEPTH = 5  # As in ECJ.


@record
class Mutations(NamedTuple):
    grammar: Grammar
    grafter: Grafter

    @kernel
    def mutate_subtree(self, arena: Arena, root: int, branch: int, random: Random) -> int:
        point = self.grafter.choose_point(arena, root, INTERNAL_POINT_CHANCE, random)
        grown = self.grammar.grow_tree(arena, branch, GROWN_DEPTH, random)
        return self.grafter.graft(arena, point, grown)

    @kernel
    def shrink(self, arena: Arena, root: int, branch: int, random: Random) -> int:
        point = self.grafter.choose_point(arena, root, 1.0, random)
        return self.grafter.graft(arena, point, self.grammar.grow_tree(arena, branch, 1, random))

    @kernel
    def mutate_point(self, arena: Arena, root: int, branch: int, random: Random) -> int:
        """Any node, all being equally likely, takes another primitive of its arity."""
        internal_share = arena.nodes[root].internals / arena.tree_size(root)
        point = self.grafter.choose_point(arena, root, internal_share, random)
        code = self.draw_substitute(arena, arena.nodes[point.subtree].code, branch, random)
        if code == arena.constant_code:
            node = arena.add_constant(self.grammar.draw_constant(random))
        elif arena.primitives[code].arity:
            arena.copy_children(point.subtree)
            node = arena.add_node(code)
        else:
            node = code
        return self.grafter.graft(arena, point, node)

    @kernel
    def draw_substitute(self, arena: Arena, old: int, branch: int, random: Random) -> int:
        """The old code itself if there is no other. A constant can replace a constant."""
        substitutes, count = self.grammar.draft, 0
        for code in self.grammar.choices[branch, : self.grammar.branches[branch].primitives]:
            differs = code != old or code == arena.constant_code
            if differs and arena.primitives[code].arity == arena.primitives[old].arity:
                substitutes[count] = code
                count += 1
        return substitutes[random.below(count)] if count else old
