"""Scoring Boolean programs.

Each node keeps its value on all cases, so that only new nodes are evaluated. When that would not
fit the budget, the cases are taken a block at a time and nothing is kept between blocks.

An ADF's body is evaluated on every combination of its arguments, which makes its value its truth
table. Most changes to an ADF leave that table as it was, and so leave its callers' values good.
"""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.agenda import Agenda
from gpengine.evolution.arena import Arena
from gpengine.evolution.groups import NOBODY, Groups
from gpengine.evolution.hashing import extend_hash
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.packed_cases import PackedCases, pack_arguments, pack_cases
from gpengine.evolution.population import Population
from gpengine.evolution.truth_tables import apply_table
from gpengine.experiment import Experiment
from gpengine.memory import Room
from gpengine.problems.boolean import TRUTH_TABLES
from gpengine.records import Records


@record
class BooleanScorer(NamedTuple):
    goal: PackedCases
    arguments: Records
    tables: Records  # By code. The last are the ADFs of the group being evaluated.
    values: Records  # By node.
    epoch: Records  # Part of every stamp, so that raising it makes all values stale.
    adf_tables: Records  # By ADF and individual.
    branch_stamps: Records  # By branch and individual: the epoch and the tables before it.
    agenda: Agenda
    groups: Groups

    @classmethod
    def allocate(cls, experiment: Experiment, capacity: int, room: Room) -> "BooleanScorer":
        language, goal = experiment.language, pack_cases(experiment.problem)
        adfs = len(language.adfs)
        return cls(
            goal=goal,
            arguments=pack_arguments(len(language.arguments)),
            tables=np.array([TRUTH_TABLES.get(each, 0) for each in language.primitives]),
            values=np.empty((capacity, room.value_words(experiment, capacity)), np.int64),
            epoch=np.ones(1, np.int64),
            adf_tables=np.empty((adfs, experiment.population), np.int64),
            branch_stamps=np.empty((adfs + 1, experiment.population), np.int64),
            agenda=Agenda.allocate(capacity, adfs, experiment.max_depth),
            groups=Groups.allocate(experiment.population),
        )

    @kernel
    def forget_values(self) -> None:
        self.epoch[0] += 1

    @kernel
    def score(self, arena: Arena, population: Population, cases: int) -> None:
        population.fitness.fill(0)
        population.goal_fitness.fill(0)
        all_words, block_words = len(self.goal.target), self.values.shape[1]
        for start in range(0, all_words, block_words):
            if block_words < all_words:
                self.forget_values()
            self.score_block(arena, population, cases, start, min(block_words, all_words - start))
        for individual in range(len(population.roots)):
            population.passed[individual] = population.fitness[individual] == 0
            population.goal_hits[individual] = self.goal.total - population.goal_fitness[individual]

    @kernel
    def score_block(
        self, arena: Arena, population: Population, cases: int, start: int, words: int
    ) -> None:
        """Evaluate branch by branch, and together those individuals whose earlier ADFs agree."""
        self.load_terminals(start, words)
        self.branch_stamps[0].fill(self.epoch[0])
        main = len(self.adf_tables)
        for branch in range(main + 1):
            for group in range(self.groups.form(self.branch_stamps[branch])):
                member = self.groups.leaders[group]
                self.evaluate(arena, population, branch, member, words if branch == main else 1)
                while member != NOBODY:
                    output = self.values[population.roots[member, branch], :words]
                    if branch == main:
                        self.add_errors(population, member, output, start, cases)
                    else:
                        self.keep_table(branch, member, output[0])
                    member = self.groups.follower[member]

    @kernel
    def load_terminals(self, start: int, words: int) -> None:
        inputs = len(self.goal.inputs)
        for terminal in range(inputs):
            for word in range(words):
                self.values[terminal, word] = self.goal.inputs[terminal, start + word]
        for argument in range(len(self.arguments)):
            self.values[inputs + argument, 0] = self.arguments[argument]
        self.agenda.stamps[: inputs + len(self.arguments)].fill(self.epoch[0])

    @kernel
    def evaluate(
        self, arena: Arena, population: Population, branch: int, leader: int, words: int
    ) -> None:
        """Bring the values of one branch up to date, for a whole group."""
        first_adf = len(self.tables) - len(self.adf_tables)
        for adf in range(branch):
            self.tables[first_adf + adf] = self.adf_tables[adf, leader]
        for adfs_needed in range(branch + 1):
            self.agenda.current_stamps[adfs_needed] = self.branch_stamps[adfs_needed, leader]

        member, count = leader, 0
        while member != NOBODY:
            count = self.agenda.list_if_stale(arena, population.roots[member, branch], count)
            member = self.groups.follower[member]
        for index in range(self.agenda.complete(arena, count)):
            node = self.agenda.ordered[index]
            table, arity = self.tables[arena.nodes[node].code], arena.nodes[node].arity
            apply_table(table, arity, arena.children[node], self.values, node, words)

    @kernel
    def keep_table(self, adf: int, individual: int, table: int) -> None:
        self.adf_tables[adf, individual] = table
        self.branch_stamps[adf + 1, individual] = extend_hash(
            self.branch_stamps[adf, individual], table
        )

    @kernel
    def add_errors(
        self, population: Population, individual: int, output: Records, start: int, cases: int
    ) -> None:
        on_goal = self.goal.count_errors(output, start, self.goal.total)
        population.goal_fitness[individual] += on_goal
        population.fitness[individual] += (
            on_goal if cases == self.goal.total else self.goal.count_errors(output, start, cases)
        )
