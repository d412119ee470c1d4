"""Compares methods over several problems: a verdict on each, and ranks over them all."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpengine.errors import InputError, suggestion
from gpengine.stats import Analysis
from gpengine.stats.analysis import DEFAULT_ANALYSIS
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.problem_scores import ProblemScores, score_problem
from gpengine.stats.rank_tests import RankTests, rank_tests
from gpengine.stats.verdict import Finding
from sessions.analysis.comparison import ExperimentComparison, compare_pairs
from sessions.analysis.grid import Grid, goals_in, methods_by_goal, problem_labels
from sessions.analysis.pooling import named
from sessions.experiments.stored import Experiments, StoredExperiment
from sessions.session import Session

MAX_METHODS = 200


class Cell(NamedTuple):
    """One method's result on one problem."""

    stored: StoredExperiment
    measure: Measure
    value: float  # An effort, a success proportion, a median error or a median score.
    is_unsolved: bool  # Others have an effort, and this has only an error.
    rank: float  # Among all the methods that have runs on the problem.
    is_best: bool


class Tally(NamedTuple):
    """A method's verdicts against the baseline method, counted over the problems."""

    wins: int
    undecided: int
    losses: int


@dataclass(frozen=True, eq=False)
class Ranking:
    """Methods by problems. A problem is known by its goal, and `problems` has its label."""

    experiments: Experiments
    grid: Grid
    baseline: str  # A method.
    wanted_measure: Measure
    analysis: Analysis
    left_out: int  # Experiments that are no method's.

    @cached_property
    def problems(self) -> dict[str, str]:
        labels = problem_labels(stored for row in self.grid.values() for stored in row.values())
        return {goal: labels[goal] for goal in goals_in(self.grid)}

    @cached_property
    def provisional(self) -> bool:
        return not all(stored.finished for row in self.grid.values() for stored in row.values())

    @cached_property
    def is_waiting(self) -> bool:
        """Whether runs are to come. The rank tests allow for one look, so they wait for those."""
        members = (stored for row in self.grid.values() for stored in row.values())
        return any(stored.has_runs_to_do and not stored.failure for stored in members)

    @cached_property
    def cells(self) -> dict[tuple[str, str], Cell]:
        """By method and goal, for those that have runs."""
        cells = {}
        for goal, (methods, scores) in self._scores.items():
            for index, method in enumerate(methods):
                cells[method, goal] = _cell(self.grid[method][goal], scores, index)
        return cells

    @cached_property
    def comparisons(self) -> dict[tuple[str, str], ExperimentComparison]:
        """Each method against the baseline method, by method and goal. They are one family."""
        baselines = self.grid[self.baseline]
        pairs = {
            (method, goal): (baselines[goal].name, stored.name)
            for method, row in self.grid.items()
            for goal, stored in row.items()
            if method != self.baseline and goal in baselines
        }
        options = self.wanted_measure, self.analysis, len(pairs)
        return dict(
            zip(pairs, compare_pairs(self.experiments, pairs.values(), *options), strict=True)
        )

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        """For each method but the baseline."""
        findings = {method: Counter[Finding]() for method in self.grid if method != self.baseline}
        for (method, _), comparison in self.comparisons.items():
            findings[method][comparison.verdict.finding] += 1
        return {
            method: Tally(
                found[Finding.BETTER],
                found[Finding.INCONCLUSIVE] + found[Finding.EQUIVALENT],
                found[Finding.WORSE],
            )
            for method, found in findings.items()
        }

    @cached_property
    def ranked_methods(self) -> list[str]:
        """Those with runs on half of the problems. Any other would leave too few to rank on."""
        counts = Counter(method for methods, _ in self._scores.values() for method in methods)
        return [method for method in self.grid if 2 * counts[method] >= max(len(self._scores), 1)]

    @cached_property
    def ranked_problems(self) -> list[str]:
        """The goals on which every ranked method has runs."""
        needed = set(self.ranked_methods)
        return [goal for goal, (methods, _) in self._scores.items() if needed.issubset(methods)]

    @cached_property
    def tests(self) -> RankTests | None:
        """The tests of `ranked_methods` on `ranked_problems`, unless there is nothing to test."""
        if len(self.ranked_methods) < 2 or not self.ranked_problems:
            return None
        problems = []
        for goal in self.ranked_problems:
            methods, scores = self._scores[goal]
            is_whole = methods == self.ranked_methods
            problems.append(scores if is_whole else self._score(goal, self.ranked_methods))
        tests = rank_tests(list(filter(None, problems)), self.analysis.confidence)
        return tests.without_winners() if self.is_waiting else tests

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        """By method, from the best."""
        if not self.tests:
            return {}
        return {self.ranked_methods[n]: float(self.tests.mean_ranks[n]) for n in self.tests.order}

    @cached_property
    def _scores(self) -> dict[str, tuple[list[str], ProblemScores]]:
        found = {}
        for goal in self.problems:
            methods = [
                name for name, row in self.grid.items() if goal in row and len(row[goal].runs)
            ]
            if methods and (scores := self._score(goal, methods)):
                found[goal] = methods, scores
        return found

    def _score(self, goal: str, methods: Sequence[str]) -> ProblemScores | None:
        outcomes = [self.grid[method][goal].outcomes(self.analysis.cost) for method in methods]
        return score_problem(outcomes, self.wanted_measure, self.analysis)


def rank(
    session: Session,
    names: Sequence[str] = (),
    baseline: str | None = None,
    measure: Measure | str = DEFAULT_MEASURE,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> Ranking:
    """Rank the methods of a session, or of the named experiments and sweeps."""
    chosen = named(session.experiments, names) if names else session.experiments
    ranking = ranking_of(session.experiments, chosen, baseline, Measure(measure), analysis)
    _ = ranking.tests, ranking.tallies  # They may need the histories, and so an open session.
    return ranking


def ranking_of(
    experiments: Experiments,
    names: Collection[str],
    baseline: str | None,
    measure: Measure,
    analysis: Analysis,
) -> Ranking:
    """`baseline` names a method, or one of its experiments. A snapshot keeps its latest ranking."""
    key = tuple(names), baseline, measure, analysis
    if ranking := experiments.rankings.get(key):
        return ranking
    grid = methods_by_goal([experiments[name] for name in names]) if names else {}
    if not 2 <= len(grid) <= MAX_METHODS:
        raise InputError(f"a ranking takes 2 to {MAX_METHODS} methods, and there are {len(grid):,}")
    left_out = len(names) - sum(map(len, grid.values()))
    ranking = Ranking(
        experiments, grid, _baseline_method(grid, baseline), measure, analysis, left_out
    )
    experiments.rankings = {key: ranking}
    return ranking


def _baseline_method(grid: Grid, given: str | None) -> str:
    """The one given, or else that which most experiments declare, or else the first."""
    methods = {stored.name: method for method, row in grid.items() for stored in row.values()}
    if given:
        if given not in grid and given not in methods:
            raise InputError(f'there is no method "{given}"{suggestion(given, grid)}')
        return given if given in grid else methods[given]
    declared = Counter(
        methods.get(stored.settings.baseline or "")
        for row in grid.values()
        for stored in row.values()
    )
    return max(grid, key=declared.__getitem__)


def _cell(stored: StoredExperiment, scores: ProblemScores, index: int) -> Cell:
    is_unsolved = scores.measure.counts_cost and bool(np.isposinf(scores.scores[index]))
    value = float((scores.errors if is_unsolved else scores.scores)[index])
    is_score = stored.settings.problem.error_scale == "score" and not scores.measure.counts_cost
    if is_score or scores.measure is Measure.EFFICIENCY:
        value = 0.0 - value
    rank = float(scores.ranks[index])
    is_best = rank == scores.ranks.min() < scores.ranks.max()
    return Cell(stored, scores.measure, value, is_unsolved, rank, bool(is_best))
