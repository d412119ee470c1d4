"""Trees as immutable nodes that individuals share.

A node is a number. Nodes are only appended, so a child's number is below its parent's. The
first nodes are the terminals, one for each, numbered by their codes. Only constants have a leaf
for each use.
"""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.kernel import kernel, record
from gpengine.language import Language
from gpengine.primitives import CONSTANT
from gpengine.records import Records

NODE = np.dtype(
    [
        ("code", "u2"),
        ("arity", "u1"),
        ("adfs_needed", "u1"),  # The subtree calls no ADF beyond the first so many.
        ("height", "u4"),
        ("internals", "u4"),
        ("leaves", "u4"),
    ]
)
PRIMITIVE = np.dtype([("arity", "u1"), ("adfs_needed", "u1")])


@record
class Arena(NamedTuple):
    primitives: Records
    terminals: int
    constant_code: int
    nodes: Records
    children: Records
    constants: Records  # By node, if the language has constants.
    originals: Records  # By root: a tree that it is likely to share most of its nodes with.
    used: Records
    new_numbers: Records  # Working space for compaction.

    @classmethod
    def allocate(cls, language: Language, capacity: int) -> Arena:
        adfs_needed = {
            adf: position + 1
            for phase in language.phases
            for position, adf in enumerate(phase.adfs)
        }
        primitives = np.array(
            [(each.arity, adfs_needed.get(each, 0)) for each in language.primitives], PRIMITIVE
        )
        terminals = len(language.terminals)
        nodes = np.empty(capacity, NODE)
        nodes[:terminals] = [(code, 0, 0, 1, 0, 1) for code in range(terminals)]
        return cls(
            primitives=primitives,
            terminals=terminals,
            constant_code=language.codes.get(CONSTANT, -1),
            nodes=nodes,
            children=np.empty((capacity, language.greatest_arity), np.uint32),
            constants=np.zeros(capacity if CONSTANT in language.codes else 0),
            originals=np.zeros(capacity, np.uint32),
            used=np.array([terminals], np.uint32),
            new_numbers=np.empty(capacity, np.uint32),
        )

    def copy_from(self, smaller: Arena) -> None:
        used = self.used[0] = smaller.used[0]
        self.nodes[:used] = smaller.nodes[:used]
        self.children[:used] = smaller.children[:used]
        self.constants[:used] = smaller.constants[:used]

    @kernel
    def clear_nodes(self) -> None:
        self.used[0] = self.terminals

    @kernel
    def free_nodes(self) -> int:
        return len(self.nodes) - self.used[0]

    @kernel
    def arity_at(self, node: int) -> int:
        """The mask tells the compiler that a loop over children is too short to vectorise."""
        return self.nodes[node].arity & 15

    @kernel
    def tree_size(self, root: int) -> int:
        return np.int64(self.nodes[root].internals) + self.nodes[root].leaves

    @kernel
    def set_next_child(self, position: int, child: int) -> None:
        """Give a child to the node that `add_node` will add next."""
        self.children[self.used[0], position] = child

    @kernel
    def copy_children(self, original: int) -> None:
        for position in range(self.arity_at(original)):
            self.set_next_child(position, self.children[original, position])

    @kernel
    def add_constant(self, value: float) -> int:
        number = self.used[0]
        self.nodes[number] = self.nodes[self.constant_code]
        self.constants[number] = value
        self.used[0] = number + 1
        return number

    @kernel
    def add_node(self, code: int) -> int:
        number = self.used[0]
        arity = self.primitives[code].arity & 15
        adfs_needed = self.primitives[code].adfs_needed
        height = internals = leaves = 0
        for position in range(arity):
            child = self.nodes[self.children[number, position]]
            adfs_needed = max(adfs_needed, child.adfs_needed)
            height = max(height, child.height)
            internals += child.internals
            leaves += child.leaves
        node = self.nodes[number]
        node.code, node.arity, node.adfs_needed = code, arity, adfs_needed
        node.height, node.internals, node.leaves = height + 1, internals + 1, leaves
        self.used[0] = number + 1
        return number
