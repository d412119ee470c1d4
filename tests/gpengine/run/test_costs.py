"""Worked costs of runs with 100 individuals and generations 0 to 10.

With `and` alone no parity can be learnt, so every allocation runs out. Only the cases that any
such program gets right are passed: the first of odd parity, and with `d0` the second.
"""

import pytest

from gpengine.run.batch import Batch
from gpengine.settings.cost_ranges import adjusted_range
from tests.helpers import small

ODD = {"problem": "odd-5-parity"}
QUARTIC = {"problem": "quartic", "functions": ["cos"]}


def stage(generations, **settings):
    return {"generations": generations, **settings}


# Settings, stages, and the cost in individuals, adjusted, and with early stages left out.
WORKED = {
    "direct": ({}, [], (1100, 1100, 1100)),
    "first 16": ({}, [stage(3, cases=16)], (1100, 4 * 50 + 800, 800)),
    "a range": ({}, [stage(2, cases=8, skip=8)], (1100, 3 * 25 + 900, 900)),
    "two subsets": ({}, [stage(1, cases=8), stage(2, cases=16)], (1100, 50 + 3 * 50 + 800, 800)),
    "random": ({}, [stage(3, cases=24, pick="random")], (1100, 4 * 75 + 800, 800)),
    "redrawn": ({}, [{"cases": 24, "pick": "redrawn"}], (1100, 11 * 75, 1100)),
    "saturated at once": (ODD, [stage(5, cases=1, saturation=1)], (1100, 100 / 32 + 1100, 1100)),
    "never saturated": (
        ODD | {"tournament": 1},
        [stage(5, cases=2, saturation=1)],
        (1100, 6 * 200 / 32 + 600, 600),
    ),
    # One case and two are passed, and checked. Four are scored in all 11 generations.
    "automatic": (
        ODD,
        [{"cases": 1, "pick": "automatic"}],
        (1100, 100 * (1 + 2 + 11 * 4) / 32 + 2, 1100),
    ),
    "simplified": ({}, [stage(3, problem="even-3-parity")], (1100, 4 * 25 + 700, 700)),
    "three stages": (
        {},
        [stage(1, problem="even-2-parity"), stage(2, problem="even-3-parity")],
        (1100, 2 * 12.5 + 3 * 25 + 600, 600),
    ),
    "adders": (
        {"problem": "half-adder-2"},
        [stage(4, problem="half-adder-1")],
        (1100, 5 * 25 + 600, 600),
    ),
    "ladder": ({}, [stage(2, ladder=True)], (1100, 3 * 12.5 + 25 + 50 + 600, 600)),
    "evolved main": ({}, [stage(2, parts=2)], (1100, 6 * 50 + 500, 500)),
    "select": ({}, [stage(2, parts=2, main="select")], (601, 6 * 50 + 1, 1)),
    "given up": ({"give_up_after": 3}, [], (400, 400, 400)),
    "steady state": ({"search": "steady-state"}, [stage(3, cases=16)], (1100, 1000, 800)),
    "random search": ({"search": "random"}, [], (1100, 1100, 1100)),
    "elites": ({"elitism": 50, "crossover": 0, "point_mutation": 1}, [], (1100, 1100, 1100)),
    "lexicase": ({"selection": "lexicase"}, [stage(3, cases=16)], (1100, 1000, 800)),
    "multiplier": ({"problem": "multiplier-2"}, [stage(3, cases=16)], (1100, 1200, 800)),
    "regression": (QUARTIC, [stage(3, cases=5)], (1100, 4 * 25 + 800, 800)),
    "ant": (
        {"problem": {"name": "santa-fe-ant", "steps": 50}, "functions": None},
        [],
        (1100, 1100, 1100),
    ),
}


@pytest.mark.parametrize("case", WORKED)
def test_worked_cost(case):
    settings, stages, costs = WORKED[case]
    experiment = small(
        **{"problem": "even-5-parity", "functions": ["and"]} | settings, stages=stages
    )
    outcomes = Batch(experiment, 1, range(1, 6)).run().outcomes
    assert outcomes[["individuals", "adjusted", "goal_only"]].tolist() == [costs] * 5


def test_each_individual_that_passes_redrawn_cases_is_charged_a_check():
    """Of these two cases no program gets the first, and most get the second."""
    experiment = small(
        problem={"name": "even-2-parity", "first_cases": 2},
        functions=["and"],
        stages=[{"cases": 1, "pick": "redrawn"}],
        generations=0,
    )
    runs = Batch(experiment, 1, range(1, 41)).run()
    passers = [round(100 * history["mean_hits"][0]) for history in runs.histories]
    extra = runs.outcomes["adjusted"] - 50
    assert 0 < (extra == passers).sum() == 40 - (extra == 0).sum() < 40


def test_a_steady_state_run_is_charged_up_to_the_child_that_solves_it():
    outcomes = Batch(small(search="steady-state"), 1, range(1, 41)).run().outcomes
    solved = outcomes[outcomes["solved"]]
    assert ((solved["individuals"] - 1) // 100 == solved["generation"]).all()
    assert (solved["individuals"] % 100).any()
    assert (solved["adjusted"] == solved["individuals"]).all()


def test_a_stage_that_is_passed_at_once_gives_the_greatest_adjusted_cost():
    experiment = small(problem="even-6-parity", stages=[stage(5, cases=1)])
    [outcome] = Batch(experiment, 1, range(1, 2)).run().outcomes
    assert outcome["adjusted"] == adjusted_range(experiment).greatest == 1100 + 100 / 64
