"""Scores and ranks several methods on one problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpengine.stats.analysis import Analysis
from gpengine.stats.contrast import has_data_for, usable_measure
from gpengine.stats.equal_cost import cost_of_a_failure, truncate_at_cost
from gpengine.stats.measures import Measure
from gpengine.stats.outcomes import Outcomes

FIGURES = 10  # Scores that agree to so many significant figures tie.


@dataclass(frozen=True)
class ProblemScores:
    """A figure for each method, of which less is better."""

    measure: Measure
    scores: NDArray[Any]  # An effort, minus a success proportion, or a median error.
    errors: NDArray[Any]  # Median errors. They decide among methods with no success, so no effort.
    spent: NDArray[Any]  # What the figures cost, where that could not be made equal.

    @cached_property
    def advantages(self) -> NDArray[Any]:
        """How much better the row's method is than the column's, from -1 to 1.

        It is (b - a) / (|a| + |b|), which has no unit. For positive scores it orders pairs as their
        log ratios do, and it also takes zeros, negative scores and infinities.
        """
        are_unsolved = np.isposinf(self.scores)
        by_errors = are_unsolved[:, None] & are_unsolved
        return np.where(by_errors, _relative_gaps(self.errors), _relative_gaps(self.scores))

    @cached_property
    def ranks(self) -> NDArray[Any]:
        """From 1 for the best. Methods that tie share the mean of their ranks."""
        return (len(self.scores) + 1 - np.sign(self.advantages).sum(axis=1)) / 2


def score_problem(
    methods: Sequence[Outcomes], wanted: Measure, analysis: Analysis
) -> ProblemScores | None:
    """Score on the wanted measure or, if nothing is solved, on error. None if they lack that."""
    measure = usable_measure(wanted, [methods])
    if not all(has_data_for(method, measure) for method in methods):
        return None
    spent = np.ones(len(methods))
    if measure.is_error:
        scores, spent = _median_errors(methods, measure)
        return ProblemScores(measure, scores, scores, spent)
    if measure is Measure.EFFICIENCY:
        budget = min(method.budget for method in methods)
        equal = [truncate_at_cost(method, budget, False).rounded_down for method in methods]
        figures = [-method.successes / method.runs for method in equal]
    elif measure is Measure.EFFORT:
        figures = [analysis.effort(method).estimate or inf for method in methods]
    else:
        figures = [it.cost.sum() / it.successes if it.successes else inf for it in methods]
    scores, errors = _rounded(figures), np.zeros(len(methods))
    unsolved = np.flatnonzero(np.isposinf(scores)).tolist()
    if unsolved and (rest := score_problem([methods[n] for n in unsolved], wanted, analysis)):
        errors[unsolved], spent[unsolved] = rest.scores, rest.spent
    return ProblemScores(measure, scores, errors, spent)


def _median_errors(methods: Sequence[Outcomes], measure: Measure) -> tuple[NDArray[Any], ...]:
    """Each method's median, and what that cost. Final errors are taken at the least budget."""
    if measure is Measure.TEST_ERROR:
        medians = [_median(getattr(method, measure)) for method in methods]
        return _rounded(medians), np.array([method.cost.mean() for method in methods])
    budget = min(method.budget for method in methods)
    equal = [truncate_at_cost(method, budget, True).rounded_down for method in methods]
    perfect = min(0, *(getattr(method, measure).min() for method in equal))  # Solved runs tie.
    medians = [_median(np.where(it.solved, perfect, getattr(it, measure))) for it in equal]
    spent = [max(cost_of_a_failure(method) or budget, budget) for method in equal]
    return _rounded(medians), np.array(spent)


def _median(values: NDArray[Any]) -> float:
    """This is ten times as quick as numpy's on a few runs."""
    low, high = np.sort(values)[[(len(values) - 1) // 2, len(values) // 2]].tolist()
    return low / 2 + high / 2


def _rounded(figures: Sequence[float]) -> NDArray[Any]:
    return np.array([float(f"{figure:.{FIGURES}g}") for figure in figures])


@np.errstate(invalid="ignore", over="ignore")
def _relative_gaps(scores: NDArray[Any]) -> NDArray[Any]:
    rows, columns = scores[:, None] / 2, scores[None, :] / 2
    gaps = (columns - rows) / (abs(rows) + abs(columns))
    return np.where(np.isnan(gaps), 1.0 * (rows < columns) - (rows > columns), gaps)
