"""Ordinary linear regression on a run's rows, as the model that an evolved one has to beat."""

import numpy as np

from gpengine.problems.definition import ProblemInstance
from gpengine.problems.regression.definition import target_spread
from gpengine.problems.regression.evaluator import definition_of
from gpengine.problems.regression.standardising import Standardisation
from gpengine.records import Array

MAX_INPUTS = 1_000  # Past this the fit would take longer than many runs.
FIELDS = ["linear_train_r2", "linear_test_r2", "linear_train_rmse", "linear_test_rmse"]


def add_linear_baseline(problem: ProblemInstance, seed: int, outcomes: Array) -> None:
    """Fill in the linear measures of a user's table, or of a problem with a test set."""
    definition = problem.definition
    has_baseline = definition.has_rows or definition.test_cases
    if has_baseline and len(definition.inputs) <= MAX_INPUTS and len(outcomes):
        outcomes[FIELDS] = [_measures(problem, seed, run) for run in outcomes["run"].tolist()]


def linear_size(inputs: int) -> int:
    """The nodes of a linear model: an intercept, and a weight, a variable, * and + for each."""
    return 1 + 4 * inputs


@np.errstate(over="ignore", invalid="ignore")
def _measures(problem: ProblemInstance, seed: int, run: int) -> tuple[float, ...]:
    definition = definition_of(problem)
    table = definition.table(seed, run)
    sets = slice(problem.cases), slice(definition.cases, None)
    spreads = [
        target_spread(targets) if len(targets := table[-1, rows]) else np.nan for rows in sets
    ]
    scales = Standardisation.of(table[:, sets[0]])
    scales.deviations[-1] = spreads[0]
    scales.apply(table)
    # Unlike a matrix product, einsum starts no threads beside the workers.
    gram = np.einsum("ik,jk->ij", table[:, sets[0]], table[:, sets[0]])
    weights = np.linalg.lstsq(gram[:-1, :-1], gram[-1, :-1], rcond=1e-12)[0]
    squares = (np.einsum("i,ik->k", weights, table[:-1]) - table[-1]) ** 2
    rmse = [
        spreads[0] * np.sqrt(squares[rows].mean()) if len(squares[rows]) else np.nan
        for rows in sets
    ]
    return *(1 - np.divide(rmse, spreads) ** 2), *rmse
