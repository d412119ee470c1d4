"""At full size, the plain interpreter confirms what each problem and method reports."""

from statistics import fmean

import pytest

from gpengine import Experiment
from gpengine.run.batch import Batch
from tests.gpengine.interpreter import (
    boolean_cases,
    case_errors,
    pellets_eaten,
    regression_cases,
    size,
)
from tests.gpengine.runs import best_program

SEED = 1
WITH_XOR = ["and", "or", "xor", "and-not"]


def staged(problem, *stages, **settings):
    return {"problem": problem, "stages": stages, **settings}


def simpler(problem):
    return {"problem": problem, "generations": 12}


SOLVABLE = [
    {"problem": "even-4-parity"},
    {"problem": "odd-4-parity", "adfs": [3, 3]},
    {"problem": "even-3-parity", "adfs": [8]},
    {"problem": "majority-5"},
    {"problem": "multiplexer-11"},
    {"problem": {"name": "multiplexer-20", "first_cases": 200}},
    {"problem": "half-adder-2", "functions": WITH_XOR},
    {"problem": "full-adder-1", "adfs": [2]},
    {"problem": "multiplier-2"},
    {"problem": "santa-fe-ant"},
    {"problem": {"name": "santa-fe-ant", "steps": 400}, "selection": "over-selection"},
    {"problem": "quartic"},
    {"problem": "nguyen-1", "adfs": [2], "constants": True},
    {"problem": "nguyen-8", "functions": ["+", "*", "psqrt"]},
    {"problem": "nguyen-10"},
    {"problem": "quartic", "selection": "epsilon-lexicase"},
    {"problem": "even-4-parity", "selection": "lexicase"},
    {"problem": "even-3-parity", "search": "steady-state"},
    {"problem": "even-2-parity", "search": "random"},
    {"problem": "even-3-parity", "crossover": 0, "subtree_mutation": 1, "elitism": 5},
    {"problem": "even-3-parity", "crossover": 0.5, "point_mutation": 0.3, "shrink_mutation": 0.2},
    {"problem": "even-3-parity", "max_size": 40, "parsimony": 0.01},
    {"problem": "even-4-parity", "give_up_after": 10},
    staged("even-5-parity", {"cases": 16, "generations": 20}, adfs=True),
    staged("even-4-parity", *({"cases": 8, "skip": n, "generations": 12} for n in (0, 8))),
    staged("even-4-parity", {"cases": 8, "generations": 20, "saturation": 0.2}),
    staged("multiplexer-6", {"cases": 20, "pick": "random", "generations": 5}),
    staged("multiplexer-6", {"cases": 20, "pick": "redrawn"}),
    staged("multiplexer-11", {"cases": 100, "pick": "redrawn"}, selection="lexicase"),
    staged("multiplexer-6", {"pick": "automatic"}),
    staged("quartic", {"cases": 5, "pick": "redrawn"}),
    staged("even-9-parity", simpler("even-3-parity"), simpler("even-6-parity")),
    staged("even-9-parity", {"ladder": True}, adfs=True),
    staged("full-adder-2", simpler("half-adder-1"), simpler("full-adder-1")),
    staged("even-5-parity", {"parts": 8, "generations": 4, "main": "select"}),
    staged("half-adder-2", {"parts": 4, "generations": 11, "main": "select"}),
    staged("even-4-parity", {"parts": 2, "generations": 15}),
]


def errors_of(experiment, program, run):
    """On each case of the goal, and of its test set."""
    problem = experiment.problem
    if problem.name == "santa-fe-ant":
        return [89 - pellets_eaten(program["main"], problem.steps)], []
    if hasattr(problem.definition, "training"):
        return [case_errors(program, each) for each in regression_cases(problem, SEED, run)]
    return case_errors(program, boolean_cases(problem)), []


def confirmed_run(experiment, run):
    [outcome], _, [codes], _ = Batch(experiment, SEED, range(run, run + 1)).run()
    program = best_program(experiment, codes)
    errors, test_errors = errors_of(experiment, program, run)
    assert outcome["best_fitness"] == pytest.approx(sum(errors))
    if test_errors:
        assert outcome["best_test_error"] == pytest.approx(fmean(test_errors))
    assert outcome["solved"] == (max(errors) <= 0.01)
    return outcome, program


@pytest.mark.parametrize("setup", SOLVABLE, ids=str)
def test_a_reported_solution_solves_the_goal(setup):
    experiment = Experiment(name="full", **setup)
    outcomes = (Batch(experiment, SEED, range(n, n + 1)).run().outcomes[0] for n in range(1, 500))
    first_solved = next(outcome["run"] for outcome in outcomes if outcome["solved"])
    assert confirmed_run(experiment, first_solved)[0]["solved"]


@pytest.mark.parametrize(
    "problem", ["multiplier-3", "nguyen-12", "keijzer-6", "pagie-1", "vladislavleva-4", "korns-12"]
)
def test_the_errors_of_the_best_program_on_a_hard_problem(problem):
    experiment = Experiment(name="hard", problem=problem, population=100, generations=8)
    outcome, program = confirmed_run(experiment, 1)
    assert outcome["best_size"] == sum(map(size, program.values()))
