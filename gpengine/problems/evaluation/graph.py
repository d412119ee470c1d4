"""Programs as an evaluator sees them: a graph of nodes, and each individual's roots in it.

A node is a number, and a child's number is below its parent's. The first nodes are the terminals,
numbered by their codes. A node never changes, so its value can be kept until the evaluator is told
to forget. The nodes that have been added since it last looked are those that need a value.
"""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.records import Array

NODE = np.dtype(
    [
        ("code", "u2"),
        ("arity", "u1"),
        ("adfs_needed", "u1"),  # One more than the index of the last ADF that the subtree calls.
        ("height", "u4"),
        ("internals", "u4"),
        ("leaves", "u4"),
    ]
)
PRIMITIVE = np.dtype([("arity", "u1"), ("adfs_needed", "u1")])


@record
class Graph(NamedTuple):
    """The nodes of all programs, as arrays indexed by node number. Programs share subtrees."""

    primitives: Array  # By code.
    terminals: int
    constant_code: int
    nodes: Array
    children: Array
    constants: Array  # By node, if the language has constants.
    originals: Array  # By root: a program that it is likely to share most of its nodes with.
    used: Array  # How many nodes there are.

    @kernel
    def arity_at(self, node: int) -> int:
        """The number of a node's children.

        The mask tells the compiler that a loop over them is too short to vectorise.
        """
        return self.nodes[node].arity & 15

    @kernel
    def tree_size(self, root: int) -> int:
        """The nodes under a root, with a shared one counted each time that it is reached."""
        return np.int64(self.nodes[root].internals) + self.nodes[root].leaves


@record
class Programs(NamedTuple):
    """A population's programs: the shared graph, and each individual's roots in it."""

    graph: Graph
    roots: Array  # By individual: a root for each of its ADFs, and then for each output.
