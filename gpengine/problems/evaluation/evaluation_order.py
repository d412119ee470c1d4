"""Works out which nodes have to be evaluated, and in what order.

A node's kept value carries a stamp: a hash of all that it depends on besides the node itself.
The value is stale when that differs from the current stamp for the ADFs that the node needs.
"""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.problems.evaluation.graph import Graph
from gpengine.records import Array


@record
class EvaluationOrder(NamedTuple):
    """Collects the stale nodes, and sorts them so that children come before parents."""

    stamps: Array  # By node.
    current_stamps: Array  # By the number of ADFs needed.
    listed: Array
    ordered: Array
    height_starts: Array

    @classmethod
    def allocate(cls, capacity: int, adfs: int, max_depth: int) -> EvaluationOrder:
        return cls(
            stamps=np.zeros(capacity, np.int64),
            current_stamps=np.zeros(adfs + 1, np.int64),
            listed=np.empty(capacity + 1, np.uint32),
            ordered=np.empty(capacity, np.uint32),
            height_starts=np.empty(max_depth + 2, np.uint32),
        )

    @kernel
    def list_if_stale(self, graph: Graph, node: int, count: int) -> int:
        """List a node if it is stale, and return the new count. A new stamp prevents repeats."""
        stamp = self.current_stamps[graph.nodes[node].adfs_needed]
        stale = self.stamps[node] != stamp
        self.stamps[node] = stamp
        # Writing whether or not the node counts avoids a branch that cannot be predicted.
        self.listed[count] = node
        return count + stale

    @kernel
    def complete(self, graph: Graph, count: int) -> int:
        """Add the listed nodes' stale descendants, and put all in `ordered`, children first."""
        visited = tallest = 0
        while visited < count:
            node = self.listed[visited]
            visited += 1
            tallest = max(tallest, graph.nodes[node].height)
            for position in range(graph.arity_at(node)):
                count = self.list_if_stale(graph, graph.children[node, position], count)
        self.order_by_height(graph, count, tallest)
        return count

    @kernel
    def order_by_height(self, graph: Graph, count: int, tallest: int) -> None:
        """Sort the listed nodes by height into `ordered`, with a counting sort.

        Nodes of one height are independent, so the processor overlaps their evaluation.
        """
        starts = self.height_starts
        for height in range(tallest + 2):
            starts[height] = 0
        for index in range(count):
            starts[graph.nodes[self.listed[index]].height + 1] += 1
        for height in range(1, tallest + 1):
            starts[height] += starts[height - 1]
        for index in range(count):
            node = self.listed[index]
            height = graph.nodes[node].height
            self.ordered[starts[height]] = node
            starts[height] += 1
