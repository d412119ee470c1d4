"""Makes random genes, and the pieces that mutation puts into them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gpengine.compiler.instructions import signed
from gpengine.compiler.kernel import kernel, record, subroutine
from gpengine.kernels.random import Random
from gpengine.problems.language import Language
from gpengine.problems.primitives import Constants, Primitive
from gpengine.problems.regression.fitted_model import ADD, MULTIPLY
from gpengine.records import Array
from gpengine.representations.tree.arena import Arena
from gpengine.representations.tree.grammar import draw_constant

MAX_WRAPS = 2
MAX_NEW_NODES = 3 + MAX_WRAPS * 7  # A leaf has up to 3, and a function up to 2 other leaves.
# A leaf is c, c * x or x + c if its draw is below these in turn, and otherwise x.
CONSTANT_BELOW, PRODUCT_BELOW, SUM_BELOW = 0.1, 0.25, 0.4


@record
class GeneMaker(NamedTuple):
    """Adds random leaves and small trees to the arena."""

    inputs: int
    functions: Array  # Their codes.
    constants: Constants
    has_constants: bool
    multiply: int  # This and the next are codes, or -1 if the function is not in use.
    add: int

    @classmethod
    def allocate(
        cls, language: Language, functions: Sequence[Primitive], constants: Constants | None
    ) -> GeneMaker:
        codes = {function: language.codes[function] for function in functions}
        centre, spread, normal = constants or Constants(0, 0)
        return cls(
            inputs=len(language.inputs),
            functions=np.array(list(codes.values())),
            constants=Constants(float(centre), float(spread), normal),
            has_constants=constants is not None,
            multiply=codes.get(MULTIPLY, -1),
            add=codes.get(ADD, -1),
        )

    @subroutine
    def leaf(self, arena: Arena, random: Random) -> int:
        draw, variable = random.draw_share(), random.below(self.inputs)
        code = self.multiply if draw < PRODUCT_BELOW else self.add
        if not self.has_constants or draw >= SUM_BELOW or (draw >= CONSTANT_BELOW and code < 0):
            return variable
        constant = signed(arena.add_constant(draw_constant(self.constants, random)))
        if draw < CONSTANT_BELOW:
            return constant
        arena.set_next_child(0, variable)
        arena.set_next_child(1, constant)
        return signed(arena.add_node(code))

    @subroutine
    def wrap(self, arena: Arena, inner: int, random: Random) -> int:
        """Put a tree under a random function, whose other arguments are new leaves."""
        code = self.functions[random.below(len(self.functions))]
        arity = signed(arena.graph.primitives[code].arity)
        second = self.leaf(arena, random) if arity > 1 else inner
        third = self.leaf(arena, random) if arity > 2 else inner
        place = random.below(arity)
        for offset in range(arity):
            child = inner if offset == 0 else second if offset == 1 else third
            arena.set_next_child((place + offset) % arity, child)
        return signed(arena.add_node(code))

    @kernel
    def gene(self, arena: Arena, random: Random) -> int:
        """A leaf under a few functions, or none."""
        tree = self.leaf(arena, random)
        for _ in range(random.below(MAX_WRAPS + 1)):
            tree = self.wrap(arena, tree, random)
        return tree

    @kernel
    def changed_node(self, arena: Arena, node: int, random: Random) -> int:
        """A constant is moved a little, a variable becomes another, and so does a function."""
        graph = arena.graph
        if graph.nodes[node].code == graph.constant_code:
            step = random.draw_normal() * 0.5 ** random.below(6)
            return signed(arena.add_constant(graph.constants[node] + step * self.constants.spread))
        if not graph.nodes[node].arity:
            return random.below(self.inputs)
        code = self.functions[random.below(len(self.functions))]
        if graph.primitives[code].arity != graph.nodes[node].arity:
            return node
        arena.copy_children(node)
        return signed(arena.add_node(code))
