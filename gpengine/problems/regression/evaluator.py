"""Evaluates symbolic-regression programs. The error is the sum of absolute errors."""

from math import ceil, sqrt
from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.hashing import extend_hash
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.evaluator import EvaluatorSetup
from gpengine.problems.evaluation.graph import Graph, Programs
from gpengine.problems.evaluation.node_values import NodeValues, score_columns
from gpengine.problems.regression.adf_calls import AdfCalls
from gpengine.problems.regression.arithmetic import Arithmetic
from gpengine.problems.regression.definition import (
    R_SQUARED,
    TOLERANCE,
    RegressionProblem,
    target_spread,
)
from gpengine.records import Array

LANES = 8  # The most floats that a processor's vector instructions work on at once.

# The sum of squared errors, in units of the training targets' variance, while it is wanted.
MEASURING = np.dtype([("is_on", "?"), ("squares", "f8")], align=True)


@record
class RegressionEvaluator(NamedTuple):
    """The `Evaluator` for symbolic regression. It is also a `NodeEvaluator`."""

    values: NodeValues
    arithmetic: Arithmetic
    calls: AdfCalls
    tables: Array  # The points of the next few runs, indexed by run number modulo the length.
    spreads: Array  # By table: those of its training targets and of its test targets.
    measuring: Array
    current_table: Array
    test_columns: Span

    @classmethod
    def allocate(cls, setup: EvaluatorSetup) -> RegressionEvaluator:
        problem = definition_of(setup.problem)
        rows, columns = len(problem.inputs) + 1, problem.cases + problem.test_cases
        values = NodeValues.allocate(setup, RegressionEvaluator.words_per_node(setup), np.float64)
        tables = max(1, setup.sizes.sample_bytes // (8 * rows * columns))
        return cls(
            values=values,
            arithmetic=Arithmetic.allocate(setup),
            calls=AdfCalls.allocate(setup, values.rows.shape[1]),
            tables=np.empty((tables, rows, columns)),
            spreads=np.ones((tables, 2)),
            measuring=np.zeros(1, MEASURING),
            current_table=np.zeros(1, np.int64),
            test_columns=Span(problem.cases, columns),
        )

    @staticmethod
    def preferred_nodes(nodes: int) -> int:
        return nodes

    @staticmethod
    def words_per_node(setup: EvaluatorSetup) -> int:
        return setup.sizes.row_words(ceil(setup.problem.cases / LANES) * LANES, setup.nodes)

    def with_more_nodes(self, setup: EvaluatorSetup) -> RegressionEvaluator:
        return self._replace(
            values=NodeValues.allocate(setup, RegressionEvaluator.words_per_node(setup), np.float64)
        )

    def prepare_runs(self, problem: ProblemInstance, seed: int, runs: range) -> int:
        definition, runs = definition_of(problem), runs[: len(self.tables)]
        for run in runs:
            place = run % len(self.tables)
            self.tables[place] = definition.table(seed, run)
            targets = self.tables[place, -1]
            self.spreads[place, 0] = target_spread(targets[: problem.cases])
            if definition.test_cases:
                self.spreads[place, 1] = target_spread(targets[definition.cases :])
        return len(runs)

    @kernel
    def begin_run(self, run: int) -> None:
        self.current_table[0] = run % len(self.tables)

    @kernel
    def forget_values(self) -> None:
        self.values.forget_values()

    @kernel
    def add_errors(
        self, programs: Programs, population: Population, cases: CaseSet, cohort: Span
    ) -> None:
        score_columns(self, programs, population, cases, cohort, Span(0, population.phase[0].cases))

    @kernel
    def freeze(self, programs: Programs, population: Population, cases: CaseSet) -> None:
        pass  # No regression stage freezes anything.

    @kernel
    def measure(
        self, programs: Programs, population: Population, cases: CaseSet, outcome: Any
    ) -> None:
        best, measuring = Span(0, 1), self.measuring[0]
        measuring.is_on = True
        self.values.keep_values(False)
        for is_test in range(1 + (self.test_columns.stop > self.test_columns.start)):
            columns = self.test_columns if is_test else Span(0, population.phase[0].cases)
            population.clear_scores(best)
            measuring.squares = 0.0
            score_columns(self, programs, population, cases, best, columns)
            self.write_measures(
                outcome, is_test, population.goal_error[0], measuring.squares, columns
            )
        measuring.is_on = False
        self.values.keep_values(True)

    @kernel
    def write_measures(
        self, outcome: Any, is_test: int, error: float, squares: float, columns: Span
    ) -> None:
        """`error` is a sum over the columns, and so is `squares`, over the training variance."""
        count, spreads = columns.stop - columns.start, self.spreads[self.current_table[0]]
        rmse = spreads[0] * sqrt(or_worst(squares) / count)
        r_squared = 1 - (rmse / spreads[is_test]) ** 2
        if is_test:
            outcome.best_test_error, outcome.test_rmse, outcome.test_r2 = (
                error / count,
                rmse,
                r_squared,
            )
        else:
            outcome.train_rmse, outcome.train_r2 = rmse, r_squared

    @kernel
    def load_terminals(self, block: Span) -> None:
        self.values.load_rows(0, self.tables[self.current_table[0], :-1], block)

    @kernel
    def adf_width(self) -> int:
        return 0

    @kernel
    def stamp_adf(self, root: int, individual: int, adf: int, stamp: int) -> int:
        return extend_hash(stamp, root)

    @kernel
    def define_adfs(
        self, roots: Array, population: Population, individual: int, count: int
    ) -> None:
        for adf in range(count):
            self.calls.bodies[adf] = roots[adf]

    @kernel
    def compute(self, graph: Graph, population: Population, node: int, width: int) -> None:
        rows, code = self.values.rows, graph.nodes[node].code
        width = min((width + LANES - 1) // LANES * LANES, rows.shape[1])  # A remainder is slow.
        if code == graph.constant_code:
            rows[node, :width].fill(graph.constants[node])
        elif graph.primitives[code].adfs_needed:
            self.calls.call_adf(graph, self.arithmetic, node, rows, width, population.cancelled)
        else:
            children, arity = graph.children[node], graph.nodes[node].arity
            a, b, c = rows[children[0]], rows[children[arity // 2]], rows[children[arity - 1]]
            self.arithmetic.calculate(code, a, b, c, rows[node, :width])

    @kernel
    def add_block_errors(
        self, roots: Array, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None:
        phase = population.phase[0]
        output = self.values.rows[roots[phase.adfs]]
        target = self.tables[self.current_table[0], -1, block.start : block.stop]
        # The sums go on from the last block's, so that they do not depend on the blocks' size.
        goal_error, misses = population.goal_error[individual], 0
        for i in range(len(target)):
            goal_error += abs(output[i] - target[i])
        for i in range(len(target)):
            misses += not abs(output[i] - target[i]) <= TOLERANCE
        population.goal_error[individual] = stage_error = or_worst(goal_error)
        population.goal_hits[individual] -= misses
        if self.measuring[0].is_on:
            spread = self.spreads[self.current_table[0], 0]
            for i in range(len(target)):
                self.measuring[0].squares += ((output[i] - target[i]) / spread) ** 2
        is_training = block.start < phase.cases
        if is_training and (cases.size[0] < phase.cases or population.keeps_case_errors()):
            stage_error, misses = population.error[individual], 0
            for i in range(len(target)):
                if cases.has_case(block.start + i):
                    error = or_worst(abs(output[i] - target[i]))
                    stage_error += error
                    misses += error > TOLERANCE
                    if population.keeps_case_errors():
                        population.note_case_error(individual, error)
        population.error[individual] = stage_error
        population.passed[individual] &= misses == 0
        if is_training and population.keeps_squared_errors():
            self.add_squared_errors(roots, population, individual, cases, block)

    @kernel
    def add_squared_errors(
        self, roots: Array, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None:
        """Add the squared errors on a block, in units of the target's variance, for the R² rule.

        A subset is measured against the goal's variance, since its own could be next to nothing.
        """
        phase, table = population.phase[0], self.current_table[0]
        output = self.values.rows[roots[phase.adfs]]
        target, spread = self.tables[table, -1, block.start : block.stop], self.spreads[table, 0]
        sums = population.squared_errors[individual]
        for i in range(len(target)):
            # Most programs are soon past what all the goal's cases allow, and so fail both tests.
            if not sums.on_stage <= (1 - R_SQUARED) * phase.cases:
                sums.on_stage = sums.on_goal = np.inf
                break
            square = ((output[i] - target[i]) / spread) ** 2
            sums.on_goal += square
            if cases.has_case(block.start + i):
                sums.on_stage += square


@kernel
def or_worst(error: float) -> float:
    return error if error < np.inf else np.inf  # NaN is the worst too.


def definition_of(problem: ProblemInstance) -> RegressionProblem:
    definition = problem.definition
    assert isinstance(definition, RegressionProblem)
    return definition
