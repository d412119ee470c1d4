"""When a user's table is solved. Programs are the terminal x alone, so their errors are known."""

import numpy as np
import pytest

from gpengine import Experiment, InputError, Problem
from gpengine.problems.dataset import Dataset
from gpengine.run.batch import Batch

TARGETS = np.array([-1.0, 1.0] * 20)  # Their variance is 1.
SCALES = [1, 1e-6, 1e-170, 1e-310, 1e170, 1e305]


def table(outputs, targets, **settings):
    rows = np.column_stack([outputs, targets])
    return Dataset.points(["x"], "y", rows).as_problem("t") | {"test_share": 0} | settings


def solved(problem, runs=1, **settings):
    only_x = {"max_size": 1, "constants": False, "population": 2, "generations": 1}
    experiment = Experiment(name="a", problem=problem, **only_x, **settings)
    return Batch(experiment, 1, range(1, runs + 1)).run().outcomes["solved"].tolist()


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize(("r_squared", "is_solved"), [(0.99901, True), (0.99899, False)])
def test_the_bar_is_the_same_in_any_unit(scale, r_squared, is_solved):
    outputs = TARGETS + np.sqrt(1 - r_squared)
    assert solved(table((outputs + 50) * scale, (TARGETS + 50) * scale)) == [is_solved]


def test_errors_are_squared():
    outputs = TARGETS.copy()
    outputs[-1] += 0.21  # A mean error of 0.005, but an R² of 0.9989.
    assert solved(table(outputs, TARGETS)) == [False]


@pytest.mark.parametrize("scale", SCALES)
def test_a_constant_target_is_measured_against_its_size(scale):
    targets = np.full(7, 0.1 * scale)
    assert solved(table(1.03 * targets, targets)) == [True]
    assert solved(table(1.04 * targets, targets)) == [False]


def test_a_target_of_zero_must_be_met_exactly():
    assert solved(table([0, 0], [0, 0])) == [True]
    assert solved(table([0, 1e-300], [0, 0])) == [False]


def test_only_the_goals_rows_give_the_variance():
    targets = np.array([*TARGETS, 1000])
    assert solved(table(targets + 0.1, targets)) == [True]
    assert solved(table(targets + 0.1, targets, first_cases=40)) == [False]


def test_each_run_has_the_variance_of_its_own_training_rows():
    targets = np.array([*TARGETS, 1000])
    problem = table(targets + 0.1, targets, test_share=0.5)
    definition = Problem(**problem).definition
    expected = [1000 in definition.table(1, run)[-1, : definition.cases] for run in range(1, 31)]
    assert solved(problem, runs=30) == expected
    assert set(expected) == {False, True}


def test_a_subset_of_one_row_can_be_passed_but_does_not_solve_the_goal():
    stages = [{"cases": 1, "pick": "redrawn"}]
    assert solved(table(TARGETS + 0.03, TARGETS), stages=stages) == [True]
    outputs = TARGETS + np.eye(40)[-1]
    assert solved(table(outputs, TARGETS), stages=stages) == [False]


@pytest.mark.parametrize(
    ("rule", "is_solved", "words"),
    [
        ({}, False, "to a training R² of 0.999"),
        ({"solved": "hits"}, True, "to within 0.01 on every row"),
        ({"threshold": 0.002}, True, "to a mean error of 0.002"),
    ],
)
def test_each_rule_is_part_of_the_goal(rule, is_solved, words):
    problem = table(np.zeros(40), TARGETS / 1000, **rule)
    assert solved(problem) == [is_solved]
    assert str(Problem(**problem)) == f"{problem['name']} {words}"


@pytest.mark.parametrize("problem", [{"name": "quartic"}, table([1], [1], threshold=1)])
def test_a_rule_is_refused_where_it_would_do_nothing(problem):
    with pytest.raises(InputError, match="solved: is only for your own regression table"):
        Problem.checked(problem | {"solved": "hits"})
