"""Generates random trees, by the grow and full methods, from each branch's primitives."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.problems.language import Language
from gpengine.problems.primitives import Constants
from gpengine.records import CODE, Array
from gpengine.representations.tree.arena import Arena

MAX_DEPTH = 6

BRANCH = np.dtype([("terminals", "i8"), ("primitives", "i8")])


@record
class Grammar(NamedTuple):
    """The primitives that each branch allows, and the working space to draw trees from them.

    Trees are drafted as codes in prefix order, and take nodes only if they are kept.
    """

    branches: Array
    choices: Array  # For each branch, the codes of its terminals and then of its functions.
    constants: Constants
    draft: Array  # With room for the largest possible individual, or for all choices.
    draft_constants: Array
    stack: Array

    @classmethod
    def allocate(cls, language: Language, constants: Constants | None) -> Grammar:
        allowed = [branch.terminals + branch.functions for branch in language.branches]
        counts = np.zeros(len(allowed), BRANCH)
        choices = np.zeros((len(allowed), max(map(len, allowed))), CODE)
        for index, (branch, primitives) in enumerate(zip(language.branches, allowed, strict=True)):
            counts[index] = len(branch.terminals), len(primitives)
            choices[index, : len(primitives)] = [
                language.codes[primitive] for primitive in primitives
            ]
        trees, arity = language.most_branches, language.greatest_arity
        largest = max(trees * sum(arity**level for level in range(MAX_DEPTH)), choices.shape[1])
        centre, spread, normal = constants or Constants(0, 0)
        return cls(
            branches=counts,
            choices=choices,
            constants=Constants(float(centre), float(spread), normal),
            draft=np.empty(largest, CODE),
            draft_constants=np.empty(largest),
            stack=np.empty(trees + arity * MAX_DEPTH, np.uint32),
        )

    @kernel
    def draft_tree(
        self, arena: Arena, branch: int, start: int, depth: int, full: bool, random: Random
    ) -> int:
        """Draft a tree, full or grown, from `start` on, and return where it ends."""
        terminals, primitives = self.branches[branch].terminals, self.branches[branch].primitives
        first_above_leaves = terminals if full and primitives > terminals else 0
        levels_left = self.stack  # For each subtree still to be drawn.
        levels_left[0] = depth
        top, end = 1, start
        while top:
            top -= 1
            levels = levels_left[top]
            first, stop = (0, terminals) if levels == 1 else (first_above_leaves, primitives)
            code = self.choices[branch, first + random.below(stop - first)]
            self.draft[end] = code
            if code == arena.graph.constant_code:
                self.draft_constants[end] = draw_constant(self.constants, random)
            end += 1
            for _ in range(arena.graph.primitives[code].arity):
                levels_left[top] = levels - 1
                top += 1
        return end

    @kernel
    def build_draft(self, arena: Arena, length: int) -> None:
        """Add the drafted trees to the arena. Their roots end on the stack, the first on top."""
        stack, top = self.stack, 0
        for index in range(length - 1, -1, -1):
            code = self.draft[index]
            arity = arena.graph.primitives[code].arity
            for position in range(arity):
                arena.set_next_child(position, stack[top - 1 - position])
            top -= arity
            if code == arena.graph.constant_code:
                stack[top] = arena.add_constant(self.draft_constants[index])
            else:
                stack[top] = arena.add_node(code) if arity else code
            top += 1

    @kernel
    def grow_tree(self, arena: Arena, branch: int, depth: int, random: Random) -> int:
        """Add a random tree to the arena by the grow method, and return its root."""
        self.build_draft(arena, self.draft_tree(arena, branch, 0, depth, False, random))
        return self.stack[0]

    @kernel
    def draw_substitute(self, arena: Arena, old: int, branch: int, random: Random) -> int:
        """Draw the code of another primitive of the same arity, or return `old` if there is none.

        A constant can replace a constant.
        """
        graph = arena.graph
        substitutes, count = self.draft, 0
        for code in self.choices[branch, : self.branches[branch].primitives]:
            differs = code != old or code == graph.constant_code
            if differs and graph.primitives[code].arity == graph.primitives[old].arity:
                substitutes[count] = code
                count += 1
        return substitutes[random.below(count)] if count else old


@kernel
def draw_constant(constants: Constants, random: Random) -> float:
    deviate = random.draw_normal() if constants.normal else 2 * random.draw_share() - 1
    return constants.centre + constants.spread * deviate
