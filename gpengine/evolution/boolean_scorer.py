"""Scoring Boolean programs, 64 cases to a word.

Each node keeps its value, so only new nodes are evaluated. An ADF's body is evaluated on all
combinations of its arguments, which makes its value its truth table. A kept value carries a
stamp: a hash of the tables that it depends on, and of an epoch that ends when all values do.
When the values of all cases would not fit the budget, the cases are taken in blocks.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gpengine import limits
from gpengine.evolution.arena import Arena
from gpengine.evolution.hashing import extend_hash
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.machine import count_ones
from gpengine.evolution.population import Population
from gpengine.evolution.truth_tables import apply_table
from gpengine.experiment import Experiment, Problem
from gpengine.problems.boolean import TRUTH_TABLES
from gpengine.records import Records

WORD_BITS = 64


@record
class BooleanScorer(NamedTuple):
    goal_cases: int
    inputs: Records
    arguments: Records
    target: Records
    tables: Records  # By code. The last are the ADFs of the individual being scored.
    current_stamps: Records  # By the number of ADFs needed. The first is the epoch.
    loaded_epoch: Records
    values: Records
    stamps: Records
    stale: Records

    @classmethod
    def allocate(cls, experiment: Experiment, capacity: int, budget: int) -> "BooleanScorer":
        language = experiment.language
        inputs, target = _pack_cases(experiment.problem)
        block_words = min(max(budget // (8 * capacity), 1), len(target))
        return cls(
            goal_cases=experiment.problem.cases,
            inputs=inputs,
            arguments=_pack_bits_of(np.arange(WORD_BITS), len(language.arguments))[:, 0].copy(),
            target=target,
            tables=np.array([TRUTH_TABLES.get(each, 0) for each in language.primitives]),
            current_stamps=np.ones(len(language.adfs) + 1, np.int64),
            loaded_epoch=np.zeros(1, np.int64),
            values=np.empty((capacity, block_words), np.int64),
            stamps=np.zeros(capacity, np.int64),
            stale=np.empty(limits.TREE_NODES + 1, np.uint32),
        )

    @kernel
    def forget_values(self) -> None:
        self.current_stamps[0] += 1

    @kernel
    def score(self, arena: Arena, population: Population, cases: int) -> None:
        population.fitness.fill(0)
        population.goal_fitness.fill(0)
        block_words = self.values.shape[1]
        for start in range(0, len(self.target), block_words):
            words = min(block_words, len(self.target) - start)
            if words < len(self.target):
                self.forget_values()
            if self.loaded_epoch[0] != self.current_stamps[0]:
                self.load_terminals(start, words)
            for individual in range(len(population.roots)):
                output = self.run_individual(arena, population.roots, individual, words)
                population.fitness[individual] += self.count_errors(output, start, words, cases)
                population.goal_fitness[individual] += self.count_errors(
                    output, start, words, self.goal_cases
                )
        for individual in range(len(population.roots)):
            population.passed[individual] = population.fitness[individual] == 0
            population.goal_hits[individual] = self.goal_cases - population.goal_fitness[individual]

    @kernel
    def load_terminals(self, start: int, words: int) -> None:
        inputs = len(self.inputs)
        for terminal in range(inputs):
            for word in range(words):
                self.values[terminal, word] = self.inputs[terminal, start + word]
        for argument in range(len(self.arguments)):
            self.values[inputs + argument, 0] = self.arguments[argument]
        for terminal in range(inputs + len(self.arguments)):
            self.stamps[terminal] = self.current_stamps[0]
        self.loaded_epoch[0] = self.current_stamps[0]

    @kernel
    def run_individual(self, arena: Arena, roots: Records, individual: int, words: int) -> int:
        """Evaluate each branch in turn, and return the node that holds the output."""
        adfs = roots.shape[1] - 1
        for branch in range(adfs + 1):
            root = roots[individual, branch]
            self.evaluate(arena, root, 1 if branch < adfs else words)
            if branch < adfs:
                table = self.values[root, 0]
                self.tables[len(self.tables) - adfs + branch] = table
                self.current_stamps[branch + 1] = extend_hash(self.current_stamps[branch], table)
        return roots[individual, adfs]

    @kernel
    def evaluate(self, arena: Arena, root: int, words: int) -> None:
        # Stale nodes are listed from the root down, so in reverse children come first.
        self.stale[0] = root
        listed, visited = 0 + self.is_stale(arena, root), 0
        while visited < listed:
            node = self.stale[visited]
            visited += 1
            for position in range(arena.nodes[node].arity):
                child = arena.children[node, position]
                self.stale[listed] = child
                listed += self.is_stale(arena, child)
        for index in range(listed - 1, -1, -1):
            node = self.stale[index]
            table, arity = self.tables[arena.nodes[node].code], arena.nodes[node].arity
            apply_table(table, arity, arena.children[node], self.values, node, words)
            self.stamps[node] = self.current_stamps[arena.nodes[node].adfs_needed]

    @kernel
    def is_stale(self, arena: Arena, node: int) -> bool:
        return self.stamps[node] != self.current_stamps[arena.nodes[node].adfs_needed]

    @kernel
    def count_errors(self, node: int, start: int, words: int, cases: int) -> int:
        """The wrong results in this block, among the first `cases` cases."""
        cases_here = min(max(cases - start * WORD_BITS, 0), words * WORD_BITS)
        whole_words, spare_bits = cases_here // WORD_BITS, cases_here % WORD_BITS
        errors = 0
        for word in range(whole_words):
            errors += count_ones(self.values[node, word] ^ self.target[start + word])
        if spare_bits:
            wrong = self.values[node, whole_words] ^ self.target[start + whole_words]
            errors += count_ones(wrong << (WORD_BITS - spare_bits))
        return errors


@lru_cache(maxsize=16)
def _pack_cases(problem: Problem) -> tuple[Records, Records]:
    """Every input's value, and the target, on each of the goal's cases."""
    cases = np.arange(-(-problem.cases // WORD_BITS) * WORD_BITS) % problem.definition.cases
    inputs = _pack_bits_of(cases, len(problem.definition.inputs))
    return inputs, _pack(problem.definition.target(cases))


def _pack_bits_of(numbers: Records, bits: int) -> Records:
    rows = [_pack((numbers >> bit) & 1) for bit in range(bits)]
    return np.array(rows, np.int64).reshape(bits, len(numbers) // WORD_BITS)


def _pack(truths: Records) -> Records:
    return np.packbits(truths, bitorder="little").view("<i8")
