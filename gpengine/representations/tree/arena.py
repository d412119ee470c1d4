"""The storage for all trees: an arena of immutable nodes that individuals share.

Nodes are only appended, as the evaluator's graph requires. Each terminal has one node, except that
a constant has a leaf for each use.
"""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.problems.evaluation.graph import NODE, PRIMITIVE, Graph
from gpengine.problems.language import Language
from gpengine.problems.primitives import CONSTANT
from gpengine.records import Array


@record
class Arena(NamedTuple):
    """Adds nodes to the graph. To build a node, set its children and then call `add_node`."""

    graph: Graph
    new_numbers: Array  # Working space for compaction.

    @classmethod
    def allocate(cls, language: Language, capacity: int) -> Arena:
        adfs_needed = {
            adf: position + 1
            for phase in language.phases
            for position, adf in enumerate(phase.adfs)
        }
        primitives = np.array(
            [(primitive.arity, adfs_needed.get(primitive, 0)) for primitive in language.primitives],
            PRIMITIVE,
        )
        terminals = len(language.terminals)
        nodes = np.empty(capacity, NODE)
        nodes[:terminals] = [(code, 0, 0, 1, 0, 1) for code in range(terminals)]
        graph = Graph(
            primitives=primitives,
            terminals=terminals,
            constant_code=language.codes.get(CONSTANT, -1),
            nodes=nodes,
            children=np.empty((capacity, language.greatest_arity), np.uint32),
            constants=np.zeros(capacity if CONSTANT in language.codes else 0),
            originals=np.zeros(capacity, np.uint32),
            used=np.array([terminals], np.uint32),
        )
        return cls(graph, np.empty(capacity, np.uint32))

    def enlarged(self, language: Language, capacity: int) -> Arena:
        """A copy with more room."""
        larger, used = Arena.allocate(language, capacity), self.graph.used[0]
        larger.graph.used[0] = used
        larger.graph.nodes[:used] = self.graph.nodes[:used]
        larger.graph.children[:used] = self.graph.children[:used]
        larger.graph.constants[:used] = self.graph.constants[:used]
        return larger

    @kernel
    def clear_nodes(self) -> None:
        self.graph.used[0] = self.graph.terminals

    @kernel
    def free_nodes(self) -> int:
        """The number of nodes that can still be added."""
        return len(self.graph.nodes) - self.graph.used[0]

    @kernel
    def set_next_child(self, position: int, child: int) -> None:
        """Give a child to the node that `add_node` will add next."""
        self.graph.children[self.graph.used[0], position] = child

    @kernel
    def copy_children(self, original: int) -> None:
        """Give the next node the same children as `original`."""
        for position in range(self.graph.arity_at(original)):
            self.set_next_child(position, self.graph.children[original, position])

    @kernel
    def add_constant(self, value: float) -> int:
        """Add a leaf with this value, and return its number."""
        graph = self.graph
        number = graph.used[0]
        graph.nodes[number] = graph.nodes[graph.constant_code]
        graph.constants[number] = value
        graph.used[0] = number + 1
        return number

    @kernel
    def add_node(self, code: int) -> int:
        """Add a function node, whose children have been set, and return its number."""
        graph = self.graph
        number = graph.used[0]
        arity = graph.primitives[code].arity & 15
        adfs_needed = graph.primitives[code].adfs_needed
        height = internals = leaves = 0
        for position in range(arity):
            child = graph.nodes[graph.children[number, position]]
            adfs_needed = max(adfs_needed, child.adfs_needed)
            height = max(height, child.height)
            internals += child.internals
            leaves += child.leaves
        node = graph.nodes[number]
        node.code, node.arity, node.adfs_needed = code, arity, adfs_needed
        node.height, node.internals, node.leaves = height + 1, internals + 1, leaves
        graph.used[0] = number + 1
        return number
