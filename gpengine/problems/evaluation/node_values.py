"""Caches each node's value on every case, so that only new or stale nodes are evaluated.

Each node keeps its value on all cases, as a row of words. When that would not fit the budget, the
cases are taken a block at a time and nothing is kept between blocks. Individuals whose ADFs agree
share their values, so they are evaluated together.
"""

from typing import NamedTuple, Protocol

import numpy as np

from gpengine.compiler.instructions import unsigned
from gpengine.compiler.kernel import kernel, record, subroutine
from gpengine.kernels.groups import NOBODY, Groups
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.evaluation_order import EvaluationOrder
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.evaluation.graph import Graph, Programs
from gpengine.records import Array

# The epoch is part of every stamp, so that raising it makes all values stale.
STATE = np.dtype([("epoch", "i8"), ("evaluated", "i8"), ("may_keep", "i8"), ("keeps_all", "i8")])
CACHE_LINE_BYTES = 64


@record
class NodeValues(NamedTuple):
    """The cache of node values, and the working space to find those that are stale."""

    rows: Array  # By node.
    state: Array
    adf_stamps: Array  # By level and individual: a hash of the epoch and the earlier ADFs.
    order: EvaluationOrder
    groups: Groups

    @classmethod
    def allocate(cls, setup: EvaluatorSetup, row_words: int, word: type) -> NodeValues:
        adfs = setup.language.most_adfs
        return cls(
            rows=_aligned_rows(setup.nodes, row_words, word),
            state=np.ones(1, STATE),
            adf_stamps=np.empty((adfs + 1, setup.individuals), np.int64),
            order=EvaluationOrder.allocate(setup.nodes, adfs, setup.max_depth),
            groups=Groups.allocate(setup.individuals),
        )

    @kernel
    def forget_values(self) -> None:
        self.state[0].epoch += 1
        self.state[0].evaluated = 0

    @kernel
    def keep_values(self, may_keep: bool) -> None:
        """Keeping them means working out every node, which is waste for one program alone."""
        self.state[0].may_keep = may_keep

    @kernel
    def take_new(self, graph: Graph) -> tuple[int, int]:
        """The range of nodes added since the last call. Children come before their parents."""
        first = max(self.state[0].evaluated, graph.terminals)
        self.state[0].evaluated = graph.used[0]
        return first, self.state[0].evaluated

    @kernel
    def begin_block(self, start: int, columns: Span) -> Span:
        """The next block: as many of the columns, from `start` on, as a row has room for."""
        state = self.state[0]
        state.keeps_all = state.may_keep and columns.stop - columns.start <= self.rows.shape[1]
        if not state.keeps_all:
            self.forget_values()
        return Span(start, min(start + self.rows.shape[1], columns.stop))

    @kernel
    def load_rows(self, first_node: int, source: Array, block: Span) -> None:
        """Copy a block of each source row into the values of consecutive terminals."""
        for row in range(len(source)):
            for column in range(block.start, block.stop):
                self.rows[first_node + row, column - block.start] = source[row, column]
            self.order.stamps[first_node + row] = self.state[0].epoch

    @kernel
    def list_stale(
        self, programs: Programs, population: Population, leader: int, level: int
    ) -> int:
        """Order the stale nodes that a group needs at this level, and return how many.

        Each ADF is a level, and the last level is the outputs.
        """
        for adfs_needed in range(level + 1):
            self.order.current_stamps[adfs_needed] = self.adf_stamps[adfs_needed, leader]
        graph, phase, count = programs.graph, population.phase[0], 0
        for branch in range(level, level + 1 if level < phase.adfs else phase.branches):
            member = leader
            while member != NOBODY:
                count = self.order.list_if_stale(graph, programs.roots[member, branch], count)
                member = self.groups.follower[member]
        return self.order.complete(graph, count)


class NodeEvaluator(Protocol):
    """The methods that an evaluator supplies in order to use `score_block`."""

    @property
    def values(self) -> NodeValues: ...

    def load_terminals(self, block: Span) -> None:
        """Set the terminals' values on a block of cases."""

    def adf_width(self) -> int:
        """The number of words that an ADF's body is evaluated on in advance, if any."""

    def stamp_adf(self, root: int, individual: int, adf: int, stamp: int) -> int:
        """Extend the hash of an individual's earlier ADFs with this one."""

    def define_adfs(
        self, roots: Array, population: Population, individual: int, count: int
    ) -> None:
        """Make calls of the first `count` ADFs use this individual's definitions."""

    def compute(self, graph: Graph, population: Population, node: int, width: int) -> None:
        """Compute the first `width` words of a node's value from those of its children."""

    def add_block_errors(
        self, roots: Array, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None:
        """Add the errors on a block of cases, once the individual's roots have their values."""


@subroutine
def score_block(
    evaluator: NodeEvaluator,
    programs: Programs,
    population: Population,
    cases: CaseSet,
    cohort: Span,
    block: Span,
) -> None:
    """Add a cohort's errors on one block of cases, evaluating its ADFs and then its outputs."""
    values, adfs = evaluator.values, population.phase[0].adfs
    graph, roots = programs.graph, programs.roots
    evaluator.load_terminals(block)
    stamps, groups = values.adf_stamps, values.groups
    stamps[0, cohort.start : cohort.stop].fill(values.state[0].epoch)
    # With no ADFs a kept value stays good, so the work is just the nodes that are new.
    takes_all = not adfs and values.state[0].keeps_all
    for level in range(adfs + 1):
        width = evaluator.adf_width() if level < adfs else block.stop - block.start
        for group in range(groups.form(stamps[level], cohort)):
            if population.cancelled[0]:
                return
            member = groups.leaders[group]
            if width:
                evaluator.define_adfs(roots[member], population, member, level)
                if takes_all:
                    first, stop = values.take_new(graph)
                else:
                    first, stop = 0, values.list_stale(programs, population, member, level)
                for index in range(first, stop):
                    node = unsigned(index) if takes_all else values.order.ordered[index]
                    evaluator.compute(graph, population, node, width)
            while member != NOBODY:
                if level < adfs:
                    stamps[level + 1, member] = evaluator.stamp_adf(
                        roots[member, level], member, level, stamps[level, member]
                    )
                else:
                    evaluator.add_block_errors(roots[member], population, member, cases, block)
                member = groups.follower[member]


@kernel
def score_columns(
    evaluator: NodeEvaluator,
    programs: Programs,
    population: Population,
    cases: CaseSet,
    cohort: Span,
    columns: Span,
) -> None:
    """Add a cohort's errors on a range of columns, a block at a time."""
    for start in range(columns.start, columns.stop, evaluator.values.rows.shape[1]):
        block = evaluator.values.begin_block(start, columns)
        score_block(evaluator, programs, population, cases, cohort, block)


def _aligned_rows(rows: int, columns: int, word: type) -> Array:
    """A zeroed table aligned to a cache line. A vector that straddles two takes twice as long."""
    words: Array = np.zeros(rows * columns + CACHE_LINE_BYTES // 8, word)
    first = -words.ctypes.data % CACHE_LINE_BYTES // 8
    return words[first : first + rows * columns].reshape(rows, columns)
