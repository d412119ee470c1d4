"""Evaluating only the nodes that are new.

Each node keeps its value on all cases, as a row of words. When that would not fit the budget, the
cases are taken a block at a time and nothing is kept between blocks. Individuals whose ADFs agree
share their values, so they are evaluated together.
"""

from typing import NamedTuple, Protocol

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.case_set import CaseSet
from gpengine.evolution.groups import NOBODY, Groups
from gpengine.evolution.kernel import kernel, record, subroutine
from gpengine.evolution.machine import unsigned
from gpengine.evolution.population import Population, Span
from gpengine.evolution.scoring.agenda import Agenda
from gpengine.experiment import Experiment
from gpengine.memory import Room
from gpengine.records import Records

# The epoch is part of every stamp, so that raising it makes all values stale.
STATE = np.dtype([("epoch", "i8"), ("evaluated", "i8"), ("keeps_all", "i8")])
CACHE_LINE_BYTES = 64


@record
class NodeValues(NamedTuple):
    rows: Records  # By node.
    state: Records
    adf_stamps: Records  # By level and individual: a hash of the epoch and so many ADFs.
    agenda: Agenda
    groups: Groups

    @classmethod
    def allocate(cls, experiment: Experiment, nodes: int, room: Room, word: type) -> NodeValues:
        adfs = len(experiment.adf_arities)
        return cls(
            rows=_aligned_rows(nodes, room.value_words(experiment, nodes), word),
            state=np.ones(1, STATE),
            adf_stamps=np.empty((adfs + 1, experiment.population), np.int64),
            agenda=Agenda.allocate(nodes, adfs, experiment.max_depth),
            groups=Groups.allocate(experiment.population),
        )

    @kernel
    def forget_values(self) -> None:
        self.state[0].epoch += 1
        self.state[0].evaluated = 0

    @kernel
    def take_new(self, arena: Arena) -> tuple[int, int]:
        """The nodes that have been added since last time. Children come before their parents."""
        first = max(self.state[0].evaluated, arena.terminals)
        self.state[0].evaluated = arena.used[0]
        return first, self.state[0].evaluated

    @kernel
    def begin_block(self, start: int, columns: Span) -> Span:
        """As many of the columns, from this one on, as a row has room for."""
        self.state[0].keeps_all = columns.stop - columns.start <= self.rows.shape[1]
        if not self.state[0].keeps_all:
            self.forget_values()
        return Span(start, min(start + self.rows.shape[1], columns.stop))

    @kernel
    def load_rows(self, first_node: int, source: Records, block: Span) -> None:
        for row in range(len(source)):
            for column in range(block.start, block.stop):
                self.rows[first_node + row, column - block.start] = source[row, column]
            self.agenda.stamps[first_node + row] = self.state[0].epoch

    @kernel
    def list_stale(self, arena: Arena, population: Population, leader: int, level: int) -> int:
        """Put on the agenda what a group's ADF of this level needs or, past them, its outputs."""
        for adfs_needed in range(level + 1):
            self.agenda.current_stamps[adfs_needed] = self.adf_stamps[adfs_needed, leader]
        phase, count = population.phase[0], 0
        for branch in range(level, level + 1 if level < phase.adfs else phase.branches):
            member = leader
            while member != NOBODY:
                count = self.agenda.list_if_stale(arena, population.roots[member, branch], count)
                member = self.groups.follower[member]
        return self.agenda.complete(arena, count)


class Algebra(Protocol):
    """What a scorer supplies, to have its nodes evaluated here."""

    @property
    def values(self) -> NodeValues: ...

    def load_terminals(self, block: Span) -> None: ...

    def adf_width(self) -> int:
        """On how many words an ADF's body is evaluated in advance."""

    def stamp_adf(self, population: Population, individual: int, adf: int, earlier: int) -> int:
        """Extend the hash of an individual's earlier ADFs with this one."""

    def define_adfs(self, population: Population, individual: int, count: int) -> None:
        """Make calls of the first so many ADFs mean this individual's."""

    def compute(self, arena: Arena, population: Population, node: int, width: int) -> None: ...

    def add_errors(
        self, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None: ...


@subroutine
def score_block(
    scorer: Algebra, arena: Arena, population: Population, cases: CaseSet, cohort: Span, block: Span
) -> None:
    values, adfs = scorer.values, population.phase[0].adfs
    scorer.load_terminals(block)
    stamps, groups = values.adf_stamps, values.groups
    stamps[0, cohort.start : cohort.stop].fill(values.state[0].epoch)
    # With no ADFs a kept value stays good, so the work is just the nodes that are new.
    takes_all = not adfs and values.state[0].keeps_all
    for level in range(adfs + 1):
        width = scorer.adf_width() if level < adfs else block.stop - block.start
        for group in range(groups.form(stamps[level], cohort)):
            if population.cancelled[0]:
                return
            member = groups.leaders[group]
            if width:
                scorer.define_adfs(population, member, level)
                if takes_all:
                    first, stop = values.take_new(arena)
                else:
                    first, stop = 0, values.list_stale(arena, population, member, level)
                for index in range(first, stop):
                    node = unsigned(index) if takes_all else values.agenda.ordered[index]
                    scorer.compute(arena, population, node, width)
            while member != NOBODY:
                if level < adfs:
                    stamps[level + 1, member] = scorer.stamp_adf(
                        population, member, level, stamps[level, member]
                    )
                else:
                    scorer.add_errors(population, member, cases, block)
                member = groups.follower[member]


@kernel
def score_columns(
    scorer: Algebra,
    arena: Arena,
    population: Population,
    cases: CaseSet,
    cohort: Span,
    columns: Span,
) -> None:
    for start in range(columns.start, columns.stop, scorer.values.rows.shape[1]):
        block = scorer.values.begin_block(start, columns)
        score_block(scorer, arena, population, cases, cohort, block)


def _aligned_rows(rows: int, columns: int, word: type) -> Records:
    """A vector that straddles two cache lines takes twice as long."""
    words: Records = np.zeros(rows * columns + CACHE_LINE_BYTES // 8, word)
    first = -words.ctypes.data % CACHE_LINE_BYTES // 8
    return words[first : first + rows * columns].reshape(rows, columns)
