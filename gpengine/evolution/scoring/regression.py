"""Scoring symbolic regression, by the sum of absolute errors."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.arena import Arena
from gpengine.evolution.case_set import CaseSet
from gpengine.evolution.hashing import extend_hash
from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.population import Population, Span
from gpengine.evolution.scoring.adf_calls import AdfCalls
from gpengine.evolution.scoring.arithmetic import Arithmetic
from gpengine.evolution.scoring.node_values import NodeValues, score_columns
from gpengine.experiment import Experiment
from gpengine.memory import LANES, Room
from gpengine.problems.regression import R_SQUARED, TOLERANCE, RegressionProblem, target_spread
from gpengine.records import Records


@record
class RegressionScorer(NamedTuple):
    values: NodeValues
    arithmetic: Arithmetic
    calls: AdfCalls
    tables: Records  # The points of the next few runs, each at its number modulo how many.
    spreads: Records  # Of each table's training targets, where R² decides.
    current_table: Records
    test_columns: Span

    @classmethod
    def allocate(cls, experiment: Experiment, nodes: int, room: Room) -> RegressionScorer:
        problem = _problem_of(experiment)
        rows, columns = len(problem.inputs) + 1, problem.cases + problem.test_cases
        values = NodeValues.allocate(experiment, nodes, room, np.float64)
        tables = max(1, room.sample_bytes // (8 * rows * columns))
        return cls(
            values=values,
            arithmetic=Arithmetic.allocate(experiment),
            calls=AdfCalls.allocate(experiment, values.rows.shape[1]),
            tables=np.empty((tables, rows, columns)),
            spreads=np.empty(tables),
            current_table=np.zeros(1, np.int64),
            test_columns=Span(problem.cases, columns),
        )

    def with_capacity(self, experiment: Experiment, nodes: int, room: Room) -> RegressionScorer:
        return self._replace(values=NodeValues.allocate(experiment, nodes, room, np.float64))

    def prepare_runs(self, experiment: Experiment, seed: int, runs: range) -> int:
        problem, runs = _problem_of(experiment), runs[: len(self.tables)]
        needs_spread, cases = experiment.problem.is_solved_by_r_squared, experiment.problem.cases
        for run in runs:
            place = run % len(self.tables)
            self.tables[place] = problem.table(seed, run)
            if needs_spread:
                self.spreads[place] = target_spread(self.tables[place, -1, :cases])
        return len(runs)

    @kernel
    def begin_run(self, run: int) -> None:
        self.current_table[0] = run % len(self.tables)

    @kernel
    def forget_values(self) -> None:
        self.values.forget_values()

    @kernel
    def score(self, arena: Arena, population: Population, cases: CaseSet, cohort: Span) -> None:
        score_columns(self, arena, population, cases, cohort, Span(0, population.phase[0].cases))

    @kernel
    def freeze(self, arena: Arena, population: Population, cases: CaseSet) -> None:
        pass  # No regression stage freezes anything.

    @kernel
    def test_error(self, arena: Arena, population: Population, cases: CaseSet) -> float:
        best, columns = population.recall_best(), self.test_columns
        population.clear_scores(best)
        self.forget_values()
        score_columns(self, arena, population, cases, best, columns)
        return population.goal_error[best.start] / (columns.stop - columns.start)  # 0/0 is NaN.

    @kernel
    def load_terminals(self, block: Span) -> None:
        self.values.load_rows(0, self.tables[self.current_table[0], :-1], block)

    @kernel
    def adf_width(self) -> int:
        return 0

    @kernel
    def stamp_adf(self, population: Population, individual: int, adf: int, earlier: int) -> int:
        return extend_hash(earlier, population.roots[individual, adf])

    @kernel
    def define_adfs(self, population: Population, individual: int, count: int) -> None:
        for adf in range(count):
            self.calls.bodies[adf] = population.roots[individual, adf]

    @kernel
    def compute(self, arena: Arena, population: Population, node: int, width: int) -> None:
        rows, code = self.values.rows, arena.nodes[node].code
        width = min((width + LANES - 1) // LANES * LANES, rows.shape[1])  # A remainder is slow.
        if code == arena.constant_code:
            rows[node, :width].fill(arena.constants[node])
        elif arena.primitives[code].adfs_needed:
            self.calls.call_adf(arena, self.arithmetic, node, rows, width, population.cancelled)
        else:
            children, arity = arena.children[node], arena.nodes[node].arity
            a, b, c = rows[children[0]], rows[children[arity // 2]], rows[children[arity - 1]]
            self.arithmetic.calculate(code, a, b, c, rows[node, :width])

    @kernel
    def add_errors(
        self, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None:
        phase = population.phase[0]
        output = self.values.rows[population.roots[individual, phase.adfs]]
        target = self.tables[self.current_table[0], -1, block.start : block.stop]
        # The sums go on from the last block's, so that they do not depend on the blocks' size.
        on_goal, misses = population.goal_error[individual], 0
        for i in range(len(target)):
            on_goal += abs(output[i] - target[i])
        for i in range(len(target)):
            misses += not abs(output[i] - target[i]) <= TOLERANCE
        population.goal_error[individual] = on_stage = _or_worst(on_goal)
        population.goal_hits[individual] -= misses
        is_training = block.start < phase.cases
        if is_training and (cases.size[0] < phase.cases or population.keeps_case_errors()):
            on_stage, misses = population.error[individual], 0
            for i in range(len(target)):
                if cases.has_case(block.start + i):
                    error = _or_worst(abs(output[i] - target[i]))
                    on_stage += error
                    misses += error > TOLERANCE
                    if population.keeps_case_errors():
                        population.note_case_error(individual, error)
        population.error[individual] = on_stage
        population.passed[individual] &= misses == 0
        if is_training and population.keeps_squared_errors():
            self.add_squared_errors(population, individual, cases, block)

    @kernel
    def add_squared_errors(
        self, population: Population, individual: int, cases: CaseSet, block: Span
    ) -> None:
        """A subset is measured against the goal's variance: its own could be next to nothing."""
        phase, table = population.phase[0], self.current_table[0]
        output = self.values.rows[population.roots[individual, phase.adfs]]
        target, spread = self.tables[table, -1, block.start : block.stop], self.spreads[table]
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
def _or_worst(error: float) -> float:
    return error if error < np.inf else np.inf  # NaN is the worst too.


def _problem_of(experiment: Experiment) -> RegressionProblem:
    definition = experiment.problem.definition
    assert isinstance(definition, RegressionProblem)
    return definition
