import re

import pytest
from hypothesis import given
from pydantic import ValidationError

from gpengine import Experiment
from gpengine.representations.tree.representation import adf_arities
from gpengine.schema.settings import SettingError, faults
from tests.gpengine import strategies
from tests.gpengine.strategies import BOOLEAN, REGRESSION, experiments
from tests.helpers import small


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"populaton": 5}, 'unknown key "populaton"; did you mean "population"?'),
        ({"population": 0}, "population: must be at least 1"),
        ({"population": 10**6 + 1}, "population: must be at most 1,000,000"),
        ({"generations": 10**8 + 1}, "generations: must be at most 100,000,000"),
        ({"runs": 10**6 + 1}, "runs: must be at most 1,000,000"),
        ({"runs": True}, "runs: must be a number, not true"),
        ({"runs": 2.5}, "runs: must be a whole number, not 2.5"),
        ({"crossover": float("nan")}, "crossover: must be a number, not nan"),
        ({"crossover": 90}, "crossover: must be at most 1"),
        ({"adfs": 2}, "adfs: must be true, false or a list such as [4, 4], not 2"),
        ({"adfs": [4, 11]}, "adfs.1: must be at most 10"),
        ({"problem": "even-21-parity"}, "problem.name: takes 2 to 20 inputs, not 21"),
        ({"problem": "multiplexer-7"}, "problem.name: a multiplexer has 3, 6, 11 or 20 inputs"),
        ({"problem": "xor"}, 'problem.name: there is no problem "xor"; choose from even-N-parity'),
        ({"problem": "even5parity"}, 'did you mean "even-5-parity"?'),
        ({"problem": "full-adder-10"}, "would have 21 inputs; the limit is 20"),
        ({"problem": "nguyen-13"}, "the Nguyen set has problems 1 to 12"),
        ({"selection": "roulette"}, "choose from lexicase, epsilon-lexicase"),
        ({"functions": []}, "functions: must list at least one function"),
        ({"constants": [3, 1]}, "constants: must be true, false or a range from low to high"),
        (
            {"problem": {"name": "majority-3", "first_cases": 9}},
            "first_cases: majority-3 has only 8",
        ),
        ({"stages": [{"cases": 9, "generations": 1}]}, "stages.0.cases: the goal has only 8 cases"),
        ({"stages": [{"cases": 4}]}, "stages.0.generations: is required"),
        ({"stages": [{"case": 4}]}, 'stages.0: unknown key "case"; did you mean "cases"?'),
        ({"stages": [{"cases": 4, "generations": 6}] * 2}, "stages.1.generations: stages take 12"),
        ({"name": "two\nlines"}, "name: must be one line"),
        ({"name": " "}, "name: must have 1 to 200 characters"),
        ({"baseline": "small"}, "baseline: must be another experiment"),
    ],
    ids=str,
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(ValidationError) as caught:
        small(**settings)
    [fault] = faults(caught.value)
    assert message in str(fault)


ANT, QUARTIC = {"problem": "santa-fe-ant"}, {"problem": "quartic"}
SUBSET, PARTS = {"cases": 4, "generations": 1}, {"parts": 2, "generations": 1}
SIMPLER, REDRAWN = {"problem": "even-2-parity", "generations": 1}, {"cases": 4, "pick": "redrawn"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (ANT | {"stages": [SUBSET]}, "stages.0.cases: the ant has one walk"),
        (ANT | {"stages": [PARTS]}, "stages.0.parts: the ant has one walk"),
        (ANT | {"adfs": True}, "adfs: the ant's actions have no values"),
        (ANT | {"selection": "lexicase"}, "selection: lexicase needs several cases"),
        ({"problem": {"name": "santa-fe-ant", "first_cases": 1}}, "the ant has one walk"),
        ({"problem": {"name": "quartic", "steps": 400}}, "steps: only the ant takes steps"),
        (QUARTIC | {"stages": [PARTS]}, "only Boolean problems have stages that freeze"),
        (QUARTIC | {"functions": ["+", "and"]}, 'quartic has no function "and"'),
        ({"constants": True}, "constants: only regression problems have constants"),
        ({"stages": [SUBSET | {"skip": 5}]}, "stages.0.cases: the goal has only 8 cases"),
        ({"stages": [PARTS | {"parts": 9}]}, "stages.0.parts: the goal has only 8 cases"),
        ({"stages": [PARTS | {"generations": 5}]}, "12 generations; a run has 10 (a fresh"),
        ({"stages": [SUBSET | SIMPLER]}, "stages.0.problem: cannot go with cases"),
        ({"stages": [SIMPLER | {"saturation": 0.5}]}, "applies only to a stage with cases"),
        ({"stages": [REDRAWN | {"saturation": 0.5}]}, "passing redrawn cases does not end"),
        ({"stages": [REDRAWN | {"skip": 1}]}, "redrawn cases are picked from the whole goal"),
        ({"stages": [REDRAWN, SUBSET]}, "stages.1.cases: is never reached"),
        ({"stages": [PARTS | {"main": "select"}, SUBSET]}, "stages.1.cases: is never reached"),
        ({"stages": [SUBSET, SIMPLER]}, "stages.1.problem: is out of order"),
        ({"stages": [SIMPLER, SIMPLER]}, "must have more inputs than even-2-parity"),
        ({"stages": [SIMPLER | {"problem": "majority-2"}]}, "the goal's family, which is parity"),
        ({"stages": [SIMPLER | {"problem": "odd-3-parity"}]}, "must have fewer inputs"),
        ({"stages": [SIMPLER, {"ladder": True}]}, "a ladder chooses all the stages itself"),
        ({"problem": "even-2-parity", "stages": [{"ladder": True}]}, "too small for a ladder"),
        ({"stages": [REDRAWN], "give_up_after": 3}, "a gain cannot be told"),
        ({"stages": [REDRAWN], "search": "steady-state"}, "need a whole generation"),
        ({"stages": [SUBSET], "search": "random"}, "random search keeps no population"),
        ({"search": "random", "tournament": 3}, "tournament: is not used by random search"),
        ({"search": "steady-state", "elitism": 1}, "elitism: is not used by steady-state"),
        ({"elitism": 100}, "elitism: must be less than the population"),
        ({"point_mutation": 0.2}, "point_mutation: crossover and the mutations add up to 1.1"),
        (
            {"selection": "lexicase", "tournament": 3},
            "tournament: is not used by generational search with lexicase",
        ),
        ({"selection": "lexicase", "parsimony": 1}, "parsimony: is not used by"),
        ({"selection": "epsilon-lexicase"}, "Boolean cases are right or wrong, so use lexicase"),
    ],
    ids=str,
)
def test_a_combination_that_makes_no_sense_is_refused_with_the_reason(settings, message):
    with pytest.raises(SettingError, match=re.escape(message)):
        Experiment.checked(
            {"name": "a", "problem": "even-3-parity", "generations": 10, "population": 100}
            | settings
        )


@pytest.mark.parametrize(("inputs", "arities"), [(2, (1, 1)), (5, (4, 4)), (9, (6, 6))])
def test_automatic_adfs_take_one_argument_fewer_than_the_inputs_up_to_six(inputs, arities):
    assert adf_arities(small(problem=f"even-{inputs}-parity", adfs=True)) == arities


def test_spellings_of_one_setting_are_equal():
    assert small(problem=" Even-3-Parity", adfs=False) == small(problem={"name": "even-3-parity"})


def test_names_that_look_the_same_are_the_same():
    assert small(" cafe\u0301\u00a02").name == "caf\u00e9 2"


@given(experiments([*BOOLEAN, *REGRESSION, *strategies.ANT]))
def test_settings_survive_json(experiment):
    assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment


def test_the_seed_depends_on_the_name_and_the_study_alone():
    assert small("a").seed(1) == small("a", runs=7).seed(1)
    assert len({small("a").seed(1), small("b").seed(1), small("a").seed(2)}) == 3
