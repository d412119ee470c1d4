"""Evaluates regression programs whose prediction is an intercept plus weighted outputs.

That covers multi-gene models, and trees with linear scaling, standardised data, squared error or
tuned constants. The target is always standardised, so its unit cannot affect the search.
"""

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.instructions import absolute_sum, centred_dot
from gpengine.compiler.kernel import kernel, record, subroutine
from gpengine.kernels.elementary import exponential
from gpengine.kernels.span import Span
from gpengine.population import Population
from gpengine.problems.definition import ProblemInstance
from gpengine.problems.evaluation.case_set import CaseSet
from gpengine.problems.evaluation.evaluator import EvaluatorSetup, Fitting
from gpengine.problems.evaluation.graph import Graph, Programs
from gpengine.problems.evaluation.node_values import NodeValues, score_columns
from gpengine.problems.regression.adf_calls import AdfCalls
from gpengine.problems.regression.definition import TOLERANCE
from gpengine.problems.regression.evaluator import LANES, RegressionEvaluator, or_worst
from gpengine.problems.regression.least_squares import LeastSquares
from gpengine.problems.regression.standardising import Standardisation
from gpengine.records import Array

# Its values are worth more room than a plain tree's, since a gene is needed again by each child.
VALUE_BUDGETS = 3
# A sample of the rows must pass the R² rule by this factor, to end a run before all are checked.
SAMPLE_MARGIN = 10
# Few rows are easily overfitted. With this many, the penalty for each node is doubled.
FEW_ROWS = 200
MODE = np.dtype([("copies", "?"), ("loaded_epoch", "i8"), ("terms", "i8")], align=True)


@record
class FittedEvaluator(NamedTuple):
    """An `Evaluator` and a `NodeEvaluator`. A root that is the bare `constant` is no term."""

    nodes: RegressionEvaluator  # Works out the values of nodes, and holds the tables.
    values: NodeValues  # Those of `nodes`.
    fitting: Fitting
    least_squares: LeastSquares
    cases: int
    scales: Array  # By table: the mean of each column, then its deviation.
    outputs: Array  # A copy of each term's values, where the nodes cannot keep theirs.
    residuals: Array  # Those of the last individual that was scored.
    mode: Array

    @classmethod
    def allocate(cls, setup: EvaluatorSetup) -> FittedEvaluator:
        assert setup.fitting
        nodes = RegressionEvaluator.allocate(setup)._replace(values=_node_values(setup))
        nodes = nodes._replace(calls=AdfCalls.allocate(setup, nodes.values.rows.shape[1]))
        tables, inputs, columns = nodes.tables.shape
        terms = setup.language.most_branches - setup.language.most_adfs
        return cls(
            nodes=nodes,
            values=nodes.values,
            fitting=setup.fitting._replace(sample_rows=_sample_rows(setup)),
            least_squares=LeastSquares.allocate(setup.nodes, terms),
            cases=setup.problem.cases,
            scales=np.zeros((tables, 2, inputs)),
            outputs=np.zeros((terms, columns)),
            residuals=np.zeros(columns),
            mode=np.zeros(1, MODE),
        )

    @staticmethod
    def preferred_nodes(nodes: int) -> int:
        return nodes

    @staticmethod
    def words_per_node(setup: EvaluatorSetup) -> int:
        needed = ceil(_sample_rows(setup) / LANES) * LANES
        return setup.sizes.row_words(needed, ceil(setup.nodes / VALUE_BUDGETS))

    def with_more_nodes(self, setup: EvaluatorSetup) -> FittedEvaluator:
        self.mode["loaded_epoch"] = 0
        values = _node_values(setup)
        return self._replace(
            nodes=self.nodes._replace(values=values),
            values=values,
            least_squares=LeastSquares.allocate(setup.nodes, len(self.outputs)),
        )

    def prepare_runs(self, problem: ProblemInstance, seed: int, runs: range) -> int:
        prepared = self.nodes.prepare_runs(problem, seed, runs)
        for run in runs[:prepared]:
            place = run % len(self.scales)
            table = self.nodes.tables[place]
            scales = Standardisation.of(table[:, : self.cases])
            scales.deviations[-1] = self.nodes.spreads[place, 0]
            if not self.fitting.standardises:
                scales.means[:-1], scales.deviations[:-1] = 0, 1
            scales.apply(table)
            self.scales[place] = scales
            if self.is_sampled():  # Evolution sees the first rows.
                order = np.argsort(np.random.SFC64([seed, run, 1]).random_raw(self.cases))
                for column in table:
                    column[: self.cases] = column[order]
        return prepared

    @kernel
    def is_sampled(self) -> bool:
        return self.fitting.sample_rows < self.cases

    @kernel
    def begin_run(self, run: int) -> None:
        self.nodes.begin_run(run)

    @kernel
    def forget_values(self) -> None:
        self.nodes.forget_values()
        self.least_squares.forget_rows()

    @kernel
    def add_errors(
        self, programs: Programs, population: Population, cases: CaseSet, cohort: Span
    ) -> None:
        sample = Span(0, self.fitting.sample_rows)
        copies = sample.stop > self.values.rows.shape[1] or population.phase[0].adfs > 0
        self.mode[0].copies, together = copies, 1 if copies else cohort.stop - cohort.start
        for start in range(cohort.start, cohort.stop, together):
            score_columns(self, programs, population, cases, Span(start, start + together), sample)
            for individual in range(start, start + together):
                loss = self.fit(programs, population, individual, sample.stop)
                self.find_residuals(sample)
                self.write_scores(population, individual, loss)

    @kernel
    def measure(
        self, programs: Programs, population: Population, cases: CaseSet, outcome: Any
    ) -> None:
        """Fit the weights again on all the training rows, and measure that model."""
        self.forget_values()
        self.mode[0].copies = True
        score_columns(self, programs, population, cases, Span(0, 1), Span(0, len(self.residuals)))
        self.fit(programs, population, 0, self.cases)
        test = self.nodes.test_columns
        for is_test in range(1 + (test.stop > test.start)):
            columns = test if is_test else Span(0, self.cases)
            self.find_residuals(columns)
            error, squares, hits = self.totals(columns)
            self.nodes.write_measures(outcome, is_test, error, squares, columns)
            if not is_test:
                outcome.best_fitness, outcome.best_hits = error, hits
        self.forget_values()

    @kernel
    def freeze(self, programs: Programs, population: Population, cases: CaseSet) -> None:
        pass

    @subroutine
    def fit(self, programs: Programs, population: Population, individual: int, rows: int) -> float:
        """Set an individual's weights from the first rows. Return what multiplies its loss."""
        least_squares, phase, graph = self.least_squares, population.phase[0], programs.graph
        count = size = 0
        for branch in range(phase.adfs, phase.branches):
            root = programs.roots[individual, branch]
            if root != graph.constant_code or root >= graph.terminals:
                least_squares.terms[count] = branch - phase.adfs if self.mode[0].copies else root
                size += graph.tree_size(root)
                count += 1
        self.mode[0].terms = count
        table, fitting = self.nodes.current_table[0], self.fitting
        if not fitting.fits_weights:
            mean, spread = self.scales[table, 0, -1], self.scales[table, 1, -1]
            least_squares.weights[0] = 1.0 if fitting.standardises else 1 / spread
            least_squares.state[0].intercept = 0.0 if fitting.standardises else -mean / spread
            return 1.0
        if self.mode[0].copies:
            least_squares.forget_rows()
        values = self.outputs if self.mode[0].copies else self.values.rows
        squares = least_squares.fit(values, count, self.nodes.tables[table, -1, :rows])
        if not squares >= 0:
            least_squares.state[0].intercept = np.nan
        node_penalty = fitting.size_penalty * (1 + FEW_ROWS / rows)
        return (1 + fitting.weight_penalty * squares) * exponential(node_penalty * size / rows)

    @subroutine
    def find_residuals(self, columns: Span) -> None:
        start, stop = columns
        least_squares, residuals = self.least_squares, self.residuals[start:stop]
        target = self.nodes.tables[self.nodes.current_table[0], -1, start:stop]
        values = self.outputs if self.mode[0].copies else self.values.rows
        intercept = least_squares.state[0].intercept
        for i in range(len(residuals)):
            residuals[i] = intercept - target[i]
        for term in range(self.mode[0].terms):
            weight, row = least_squares.weights[term], values[least_squares.terms[term], start:stop]
            for i in range(len(residuals) if weight else 0):
                residuals[i] += weight * row[i]

    @kernel
    def totals(self, columns: Span) -> tuple[float, float, int]:
        """The sum of absolute errors, the sum of squares over the variance, and the hits."""
        residuals, spread = self.residuals[columns.start : columns.stop], self.target_spread()
        tolerance, hits = TOLERANCE / spread, 0
        for i in range(len(residuals)):
            hits += abs(residuals[i]) <= tolerance
        squares = centred_dot(residuals, 0.0, residuals, 0.0)
        return or_worst(spread * absolute_sum(residuals)), or_worst(squares), hits

    @kernel
    def write_scores(self, population: Population, individual: int, penalty: float) -> None:
        """Sums over a sample of the rows are scaled up, to stand for all of them."""
        rows = self.fitting.sample_rows
        error, squares, hits = self.totals(Span(0, rows))
        error, squares = error * (self.cases / rows), squares * (self.cases / rows)
        population.goal_error[individual] = error
        population.error[individual] = (
            or_worst(squares * penalty) if self.fitting.is_squared else error
        )
        population.goal_hits[individual] = hits * self.cases // rows
        population.passed[individual] = hits == rows
        if population.keeps_squared_errors():
            sums = population.squared_errors[individual]
            sums.on_stage = sums.on_goal = squares * (SAMPLE_MARGIN if self.is_sampled() else 1)
        for row in range(rows if population.keeps_case_errors() else 0):
            case_error = or_worst(abs(self.residuals[row]) * self.target_spread())
            population.note_case_error(individual, case_error)

    @kernel
    def target_spread(self) -> float:
        return self.scales[self.nodes.current_table[0], 1, -1]

    @kernel
    def load_terminals(self, block: Span) -> None:
        if self.mode[0].loaded_epoch != self.values.state[0].epoch:
            self.mode[0].loaded_epoch = self.values.state[0].epoch
            self.nodes.load_terminals(block)

    @kernel
    def adf_width(self) -> int:
        return self.nodes.adf_width()

    @kernel
    def stamp_adf(self, root: int, individual: int, adf: int, stamp: int) -> int:
        return self.nodes.stamp_adf(root, individual, adf, stamp)

    @kernel
    def define_adfs(
        self, roots: Array, population: Population, individual: int, count: int
    ) -> None:
        self.nodes.define_adfs(roots, population, individual, count)

    @kernel
    def compute(self, graph: Graph, population: Population, node: int, width: int) -> None:
        self.nodes.compute(graph, population, node, width)

    @kernel
    def add_block_errors(
        self, roots: Array, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None:
        """Errors need the weights, which need every block. So this only keeps the outputs."""
        phase = population.phase[0]
        for term in range(phase.branches - phase.adfs if self.mode[0].copies else 0):
            source = self.values.rows[roots[phase.adfs + term]]
            copy = self.outputs[term, block.start : block.stop]
            for i in range(len(copy)):
                copy[i] = source[i]


def _sample_rows(setup: EvaluatorSetup) -> int:
    assert setup.fitting
    return min(setup.fitting.sample_rows, setup.problem.cases)


def _node_values(setup: EvaluatorSetup) -> NodeValues:
    return NodeValues.allocate(setup, FittedEvaluator.words_per_node(setup), np.float64)
