import pytest
from pydantic import ValidationError

from gpengine import Experiment
from gpengine.settings import faults
from tests.helpers import small


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"populaton": 5}, 'unknown key "populaton"; did you mean "population"?'),
        ({"population": 0}, "population: must be at least 1"),
        ({"population": 10**6 + 1}, "population: must be at most 1,000,000"),
        ({"generations": 100_001}, "generations: must be at most 100,000"),
        ({"runs": 10**6 + 1}, "runs: must be at most 1,000,000"),
        ({"runs": True}, "runs: must be a number, not true"),
        ({"runs": 2.5}, "runs: must be a whole number, not 2.5"),
        ({"crossover": float("nan")}, "crossover: must be a number, not nan"),
        ({"crossover": 90}, "crossover: must be at most 1"),
        ({"adfs": 2}, "adfs: must be true, false or a list such as [4, 4], not 2"),
        ({"adfs": [4, 7]}, "adfs.1: must be at most 6"),
        ({"problem": "even-21-parity"}, "problem.name: takes 2 to 20 inputs, not 21"),
        ({"problem": "multiplexer-7"}, "problem.name: a multiplexer has 3, 6, 11 or 20 inputs"),
        ({"problem": "parity"}, 'problem.name: "parity" is not one of even-N-parity, majority-N'),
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


@pytest.mark.parametrize(("inputs", "arities"), [(2, (1, 1)), (5, (4, 4)), (9, (6, 6))])
def test_automatic_adfs_take_one_argument_fewer_than_the_inputs_up_to_six(inputs, arities):
    assert small(problem=f"even-{inputs}-parity", adfs=True).adf_arities == arities


def test_spellings_of_one_setting_are_equal():
    assert small(problem=" Even-3-Parity", adfs=False) == small(problem={"name": "even-3-parity"})


def test_names_that_look_the_same_are_the_same():
    assert small(" cafe\u0301\u00a02").name == "caf\u00e9 2"


def test_settings_survive_json():
    experiment = small(adfs=True, stages=[{"cases": 4, "generations": 10}], baseline="試験")
    assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment


def test_the_seed_depends_on_the_name_and_the_study_alone():
    assert small("a").seed(1) == small("a", runs=7).seed(1)
    assert len({small("a").seed(1), small("b").seed(1), small("a").seed(2)}) == 3
