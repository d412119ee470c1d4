"""What a variation operator works with, whether it is built in or a plug-in's."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gpengine.evolution.grammar import GREATEST_DEPTH, Grammar
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.loop_budget import charge_turns
from gpengine.evolution.machine import signed
from gpengine.evolution.operand_checks import Check, requires
from gpengine.evolution.points import Grafter, Point
from gpengine.evolution.population import Span, copy_individual
from gpengine.evolution.random import IS_A_CHANCE
from gpengine.plugins.faults import MisuseError

if TYPE_CHECKING:
    from gpengine.evolution.state import RunState

EVENT_NODES = 20_000
# What the slower methods cost a plug-in's loop, so that an endless one is stopped in seconds.
WALK_TURNS, SELECTION_TURNS, SCORING_TURNS = 30, 100, 1000

IS_A_DEPTH = Check(
    lambda depth: 1 <= depth <= GREATEST_DEPTH and depth == int(depth),
    "a grown tree has a whole depth from 1 to 6",
)


@record
class Trees(NamedTuple):
    """A tree is the number of its root. Trees never change, so an edit returns a new one."""

    state: "RunState"  # noqa: UP037  numba reads it, and the import would be a cycle.
    grammar: Grammar
    grafter: Grafter
    parent: int
    branch: int
    first_node: int  # Of those that this event has added.

    @kernel
    def size_of(self, tree: int) -> int:
        return self.state.arena.tree_size(self.known(tree))

    @kernel
    def depth_of(self, tree: int) -> int:
        return signed(self.state.arena.nodes[self.known(tree)].height)

    @kernel
    def arity_of(self, tree: int) -> int:
        return signed(self.state.arena.nodes[self.known(tree)].arity)

    @kernel
    def child_of(self, tree: int, position: int) -> int:
        if not 0 <= position < self.arity_of(tree):
            raise MisuseError("variation", "it asked for a child that the node does not have")
        return signed(self.state.arena.children[tree, position])

    @kernel
    @requires(IS_A_CHANCE)
    def pick_point(self, tree: int, internal_chance: float) -> Point:
        charge_turns(WALK_TURNS)
        if not self.is_allowed(tree):
            raise MisuseError("variation", "it picked a point in a tree that is past the limits")
        return self.grafter.choose_point(self.state.arena, tree, internal_chance, self.state.random)

    @kernel
    def replace_at(self, point: Point, subtree: int) -> int:
        """The point's tree with the subtree there or, if that would be too big, as it was."""
        charge_turns(WALK_TURNS)
        self.check_room()
        arena = self.state.arena
        point = self.grafter.walk_to(arena, point.root, point.internal, point.rank)
        return signed(self.grafter.graft(arena, point, self.known(subtree)))

    @kernel
    @requires(IS_A_DEPTH)
    def grow(self, depth: int) -> int:
        self.check_room()
        arena, random = self.state.arena, self.state.random
        return signed(self.grammar.grow_tree(arena, self.in_program(), depth, random))

    @kernel
    def substitute(self, tree: int) -> int:
        """The same children under another primitive of that arity, if there is one."""
        self.check_room()
        arena, random = self.state.arena, self.state.random
        old = arena.nodes[self.known(tree)].code
        code = self.grammar.draw_substitute(arena, old, self.in_program(), random)
        if code == arena.constant_code:
            return signed(arena.add_constant(self.grammar.draw_constant(random)))
        arena.copy_children(tree)
        return signed(arena.add_node(code) if arena.primitives[code].arity else code)

    @kernel
    def mate(self) -> int:
        """The same branch of another parent, chosen by the run's selection."""
        charge_turns(SELECTION_TURNS)
        state = self.state
        father = state.selection.select(state.population, state.random)
        return signed(state.population.roots[father, self.branch])

    @kernel
    def error_of(self, tree: int) -> float:
        """Of the parent with this tree in place of its own. The run is charged for it."""
        if not self.is_allowed(tree):
            return np.inf
        state, progress = self.state, self.state.progress[0]
        charge_turns(SCORING_TURNS + state.cases.size[0])
        trial = state.variation.own.trial
        copy_individual(state.population.roots, self.parent, trial.roots, 0)
        trial.roots[0, self.branch] = tree
        trial.clear_scores(Span(0, 1))
        state.scorer.score(state.arena, trial, state.cases, Span(0, 1))
        progress.individuals += 1
        progress.cases_scored += state.cases.size[0]
        return trial.error[0]

    @kernel
    def is_allowed(self, tree: int) -> bool:
        limits = self.grafter
        return self.depth_of(tree) <= limits.max_depth and self.size_of(tree) <= limits.max_size

    @kernel
    def known(self, tree: int) -> int:
        if not 0 <= tree < self.state.arena.used[0]:
            raise MisuseError("variation", "it used a number that is not a tree")
        return tree

    @kernel
    def in_program(self) -> int:
        return self.state.population.phase[0].first_branch + self.branch

    @kernel
    def check_room(self) -> None:
        if self.state.arena.used[0] - self.first_node > EVENT_NODES:
            raise MisuseError("variation", "one event may add at most 20,000 nodes")
