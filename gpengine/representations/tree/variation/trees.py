"""The operations on trees that variation operators use, whether built in or plug-ins."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from gpengine.compiler.checks import Check, requires
from gpengine.compiler.instructions import charge_turns, signed
from gpengine.compiler.kernel import kernel, record
from gpengine.errors import MisuseError
from gpengine.kernels.random import IS_A_CHANCE, Random
from gpengine.kernels.span import Span
from gpengine.population import copy_genome
from gpengine.problems.evaluation.graph import Programs
from gpengine.representations.base import Parents
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.grammar import MAX_DEPTH, Grammar, draw_constant
from gpengine.representations.tree.variation.points import Grafter, Point

EVENT_NODES = 20_000  # The most that one breeding event may add.
# What the slower methods cost a plug-in's loop, so that an endless one is stopped in seconds.
WALK_TURNS, SELECTION_TURNS, SCORING_TURNS = 30, 100, 1000

IS_A_DEPTH = Check(
    lambda depth: 1 <= depth <= MAX_DEPTH and depth == int(depth),
    "a grown tree has a whole depth from 1 to 6",
)


@record
class Trees(NamedTuple):
    """Inspects and edits trees during one breeding event.

    A tree is the number of its root. Trees never change, so an edit returns a new one.
    """

    arena: Arena
    parents: Parents
    plugin: Any  # A plug-in's operator, which has a population of one for its trials.
    grammar: Grammar
    grafter: Grafter
    parent: int
    branch: int
    first_node: int  # Of those that this event has added.

    @kernel
    def size_of(self, tree: int) -> int:
        return self.arena.graph.tree_size(self.known(tree))

    @kernel
    def depth_of(self, tree: int) -> int:
        return signed(self.arena.graph.nodes[self.known(tree)].height)

    @kernel
    def arity_of(self, tree: int) -> int:
        return signed(self.arena.graph.nodes[self.known(tree)].arity)

    @kernel
    def child_of(self, tree: int, position: int) -> int:
        if not 0 <= position < self.arity_of(tree):
            raise MisuseError("variation", "it asked for a child that the node does not have")
        return signed(self.arena.graph.children[tree, position])

    @kernel
    @requires(IS_A_CHANCE)
    def pick_point(self, tree: int, internal_chance: float) -> Point:
        """A random point: an internal node with this probability, and otherwise a leaf."""
        charge_turns(WALK_TURNS)
        if not self.is_allowed(tree):
            raise MisuseError("variation", "it picked a point in a tree that is past the limits")
        return self.grafter.choose_point(self.arena, tree, internal_chance, self.parents.random)

    @kernel
    def replace_at(self, point: Point, subtree: int) -> int:
        """The point's tree with the subtree there or, if that would be too big, as it was."""
        charge_turns(WALK_TURNS)
        self.check_room()
        arena = self.arena
        point = self.grafter.walk_to(arena, point.root, point.internal, point.rank)
        return signed(self.grafter.graft(arena, point, self.known(subtree)))

    @kernel
    @requires(IS_A_DEPTH)
    def grow(self, depth: int) -> int:
        """A random tree of at most this depth, by the grow method."""
        self.check_room()
        arena, random = self.arena, self.parents.random
        return signed(self.grammar.grow_tree(arena, self.branch_index(), depth, random))

    @kernel
    def substitute(self, tree: int) -> int:
        """The same children under another primitive of that arity, if there is one."""
        self.check_room()
        arena, random = self.arena, self.parents.random
        old = arena.graph.nodes[self.known(tree)].code
        code = self.grammar.draw_substitute(arena, old, self.branch_index(), random)
        if code == arena.graph.constant_code:
            return signed(arena.add_constant(draw_constant(self.grammar.constants, random)))
        arena.copy_children(tree)
        return signed(arena.add_node(code) if arena.graph.primitives[code].arity else code)

    @kernel
    def mate(self) -> int:
        """The same branch of another parent, chosen by the run's selection."""
        charge_turns(SELECTION_TURNS)
        population = self.parents.population
        father = self.parents.selection.select(population, self.parents.random)
        return signed(population.genomes[father, self.branch])

    @kernel
    def error_of(self, tree: int) -> float:
        """The parent's error with this tree in place of its own. It counts as one evaluation."""
        scoring, trial = self.parents.scoring, self.plugin.trial
        if not (self.is_allowed(tree) and scoring.can_afford_trials(1)):
            return np.inf
        charge_turns(SCORING_TURNS + scoring.cases.size[0])
        copy_genome(self.parents.population.genomes, self.parent, trial.genomes, 0)
        trial.genomes[0, self.branch] = tree
        scoring.score(Programs(self.arena.graph, trial.genomes), trial, Span(0, 1), True)
        return trial.error[0]

    @kernel
    def is_allowed(self, tree: int) -> bool:
        """Whether a tree is within the depth and size limits."""
        limits = self.grafter
        return self.depth_of(tree) <= limits.max_depth and self.size_of(tree) <= limits.max_size

    @kernel
    def known(self, tree: int) -> int:
        """Return the number unchanged, after checking that it is a node in the arena."""
        if not 0 <= tree < self.arena.graph.used[0]:
            raise MisuseError("variation", "it used a number that is not a tree")
        return tree

    @kernel
    def branch_index(self) -> int:
        """The index of the branch being varied, among the branches of all phases."""
        return self.parents.population.phase[0].first_branch + self.branch

    @kernel
    def check_room(self) -> None:
        """Refuse to go on if this event has added more than `EVENT_NODES` nodes."""
        if self.arena.graph.used[0] - self.first_node > EVENT_NODES:
            raise MisuseError("variation", "one event may add at most 20,000 nodes")


class Operator(Protocol):
    """A variation operator with one parent. It is a `@record` whose method is a kernel."""

    def vary(self, trees: Trees, tree: int, random: Random) -> int:
        """Return the child's tree, given the parent's."""
