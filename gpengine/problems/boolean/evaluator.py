"""Evaluates Boolean programs, 64 cases to a word.

An ADF's body is evaluated on every combination of its arguments, which makes its value its truth
table. Most changes to an ADF leave that table as it was, and so leave its callers' values good.
A simplified problem's inputs are arguments too, so its solution is frozen as a truth table.
"""

from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.instructions import count_ones
from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.hashing import extend_hash
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.boolean.definition import TRUTH_TABLES
from gpengine.problems.boolean.packed_cases import pack_targets, pack_variables
from gpengine.problems.boolean.truth_tables import apply_table, tabulate
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.buffer_sizes import WORD_BITS, words_for
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.evaluation.graph import Graph, Programs
from gpengine.problems.evaluation.node_values import NodeValues, score_block, score_columns
from gpengine.problems.language import Language
from gpengine.records import Array

WANTED, CARES = range(2)


@record
class BooleanEvaluator(NamedTuple):
    """The `Evaluator` for Boolean problems. It is also a `NodeEvaluator`."""

    values: NodeValues
    inputs: Array
    parts: Array  # The frozen functions of a partition, on all cases.
    parts_merge: bool  # For `select`: all parts share a row, each on its own cases.
    arguments: Array
    targets: Array  # By problem and output: the simplified problems, then the goal.
    tables: Array  # By code. The ADFs are those of the group being evaluated.
    adf_tables: Array  # By ADF and individual.

    @classmethod
    def allocate(cls, setup: EvaluatorSetup) -> BooleanEvaluator:
        language, table_words = setup.language, _table_words(setup.language)
        words = max(words_for(setup.problem.cases), table_words)
        problems = dict.fromkeys(phase.problem for phase in language.phases)
        targets = np.zeros((len(problems), language.most_branches, 2, words), np.int64)
        for rows, packed in zip(targets, map(pack_targets, problems), strict=True):
            rows[: packed.shape[0], :, : packed.shape[2]] = packed
        tables = np.zeros((len(language.primitives), table_words), np.int64)
        known = TRUTH_TABLES | {
            primitive: tabulate(function.apply, primitive.arity)
            for primitive, function in setup.plugin_functions.items()
        }
        tables[:, 0] = [known.get(primitive, 0) for primitive in language.primitives]
        adfs = setup.language.most_adfs
        return cls(
            values=NodeValues.allocate(setup, BooleanEvaluator.words_per_node(setup), np.int64),
            inputs=pack_variables(len(language.inputs), words),
            parts=np.zeros((len(language.parts), words), np.int64),
            parts_merge=language.selects_parts,
            arguments=pack_variables(len(language.arguments), table_words),
            targets=targets,
            tables=tables,
            adf_tables=np.empty((adfs, setup.individuals, table_words), np.int64),
        )

    @staticmethod
    def preferred_nodes(nodes: int) -> int:
        return nodes

    @staticmethod
    def words_per_node(setup: EvaluatorSetup) -> int:
        """The words in a node's row of values. An ADF's body needs its whole truth table."""
        for_cases = setup.sizes.row_words(words_for(setup.problem.cases), setup.nodes)
        return max(for_cases, _table_words(setup.language))

    def with_more_nodes(self, setup: EvaluatorSetup) -> BooleanEvaluator:
        return self._replace(
            values=NodeValues.allocate(setup, BooleanEvaluator.words_per_node(setup), np.int64)
        )

    def prepare_runs(self, problem: ProblemInstance, seed: int, runs: range) -> int:
        return len(runs)

    @kernel
    def begin_run(self, run: int) -> None:
        pass

    @kernel
    def forget_values(self) -> None:
        self.values.forget_values()

    @kernel
    def add_errors(
        self, programs: Programs, population: Population, cases: CaseSet, cohort: Span
    ) -> None:
        score_columns(self, programs, population, cases, cohort, _words(population))

    @kernel
    def measure(
        self, programs: Programs, population: Population, cases: CaseSet, outcome: Any
    ) -> None:
        pass

    @kernel
    def freeze(self, programs: Programs, population: Population, cases: CaseSet) -> None:
        best, phase, words = Span(0, 1), population.phase[0], _words(population)
        for start in range(0, words.stop, self.values.rows.shape[1]):
            block = self.values.begin_block(start, words)
            population.clear_scores(best)
            score_block(self, programs, population, cases, best, block)
            for output in range(phase.branches - phase.adfs):
                code = phase.first_frozen_code + output
                row = self.values.rows[programs.roots[best.start, phase.adfs + output]]
                is_part = code < programs.graph.terminals
                frozen = self.parts[code - len(self.inputs)] if is_part else self.tables[code]
                for word in range(block.start, block.stop):
                    taken = cases.chosen[word] if is_part and self.parts_merge else -1
                    frozen[word] = (frozen[word] & ~taken) | (row[word - start] & taken)

    @kernel
    def load_terminals(self, block: Span) -> None:
        inputs, parts = len(self.inputs), len(self.parts)
        self.values.load_rows(0, self.inputs, block)
        self.values.load_rows(inputs, self.parts, block)
        self.values.load_rows(inputs + parts, self.arguments, Span(0, self.adf_width()))

    @kernel
    def adf_width(self) -> int:
        return self.tables.shape[1]

    @kernel
    def stamp_adf(self, root: int, individual: int, adf: int, stamp: int) -> int:
        table = self.values.rows[root]
        for word in range(self.adf_width()):
            self.adf_tables[adf, individual, word] = table[word]
            stamp = extend_hash(stamp, table[word])
        return stamp

    @kernel
    def define_adfs(
        self, roots: Array, population: Population, individual: int, count: int
    ) -> None:
        first = population.phase[0].first_adf_code
        for adf in range(count):
            for word in range(self.adf_width()):
                self.tables[first + adf, word] = self.adf_tables[adf, individual, word]

    @kernel
    def compute(self, graph: Graph, population: Population, node: int, width: int) -> None:
        table, arity = self.tables[graph.nodes[node].code], graph.nodes[node].arity
        apply_table(table, arity, graph.children[node], self.values.rows, node, width)

    @kernel
    def add_block_errors(
        self, roots: Array, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None:
        """Add the errors on a block. An error is a wrong output bit; a hit is a case with none."""
        phase = population.phase[0]
        outputs = roots[phase.adfs : phase.branches]
        # The simplified problems are the first phases, and all the rest are on the goal.
        targets = self.targets[min(phase.number, len(self.targets) - 1)]
        rows, uses_all_cases = self.values.rows, cases.size[0] == phase.cases
        goal_error = stage_error = 0
        for output in range(len(outputs)):
            values, target = rows[outputs[output]], targets[output]
            wrong = _count_wrong(values, target, cases.whole, block)
            goal_error += wrong
            stage_error += (
                wrong if uses_all_cases else _count_wrong(values, target, cases.chosen, block)
            )
        misses = (
            goal_error if len(outputs) == 1 else _count_misses(rows, outputs, targets, cases, block)
        )
        population.error[individual] += stage_error
        population.passed[individual] &= stage_error == 0
        population.goal_error[individual] += goal_error
        population.goal_hits[individual] -= misses
        if population.keeps_case_errors():
            self.note_case_errors(population, individual, outputs, targets, cases, block)

    @kernel
    def note_case_errors(
        self,
        population: Population,
        individual: int,
        outputs: Array,
        targets: Array,
        cases: CaseSet,
        block: Span,
    ) -> None:
        """Record the number of wrong outputs on each of the stage's cases in a block."""
        for word in range(block.start, block.stop):
            remaining = cases.chosen[word]
            while remaining:
                bit, errors = remaining & -remaining, 0
                for output in range(len(outputs)):
                    value = self.values.rows[outputs[output], word - block.start]
                    errors += _wrong_bits(value, targets[output], word) & bit != 0
                population.note_case_error(individual, errors)
                remaining ^= bit


def _table_words(language: Language) -> int:
    """The length of the longest truth table of an ADF or a frozen function."""
    return words_for(2 ** len(language.arguments))


@kernel
def _words(population: Population) -> Span:
    """The span of words that hold the cases of the current phase."""
    return Span(0, (population.phase[0].cases + WORD_BITS - 1) // WORD_BITS)


@kernel
def _count_wrong(values: Array, target: Array, mask: Array, block: Span) -> int:
    """The number of wrong bits of one output, among the cases of a block that are in `mask`."""
    wanted, cares = target[WANTED, block.start :], target[CARES, block.start :]
    mask, wrong = mask[block.start :], 0
    for word in range(block.stop - block.start):
        wrong += count_ones((values[word] ^ wanted[word]) & cares[word] & mask[word])
    return wrong


@kernel
def _wrong_bits(value: int, target: Array, word: int) -> int:
    return (value ^ target[WANTED, word]) & target[CARES, word]


@kernel
def _count_misses(rows: Array, outputs: Array, targets: Array, cases: CaseSet, block: Span) -> int:
    """The number of cases in a block that have at least one wrong output."""
    misses = 0
    for word in range(block.start, block.stop):
        wrong = 0
        for output in range(len(outputs)):
            wrong |= _wrong_bits(rows[outputs[output], word - block.start], targets[output], word)
        misses += count_ones(wrong & cases.whole[word])
    return misses
