import shutil

import pytest

from gpengine import Experiment
from gpengine.run.batch import Batch
from sessions import load_plugin
from tests.sessions.storage.test_migrations import FORMATS


def spent(**settings):
    experiment = Experiment(name="budget", **{"problem": "even-6-parity"} | settings)
    runs = Batch(experiment, 1, range(1, 4)).run()
    assert not runs.outcomes["solved"].any()
    return runs.outcomes["individuals"]


@pytest.mark.parametrize("search", ["generational", "steady-state", "random"])
@pytest.mark.parametrize(("population", "expected"), [(50, 30_000), (700, 29_400)])
def test_a_run_ends_within_one_generation_of_its_budget(population, expected, search):
    assert (
        spent(evaluations=30_000, population=population, search=search).tolist() == [expected] * 3
    )


def test_a_last_generation_beside_a_budget_ends_the_run_if_it_comes_first():
    assert spent(evaluations=30_000, population=50, generations=9).tolist() == [500] * 3


@pytest.mark.parametrize("population", [50, 700])
def test_an_operators_trials_are_paid_from_the_budget(population):
    shutil.copy(FORMATS / "1-every-kind-plugins.txt", "manual.py")
    load_plugin("manual.py")
    totals = spent(evaluations=30_000, population=population, variation="brood")
    assert ((30_000 - population < totals) & (totals <= 30_000)).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"evaluations": 499}, "at least the population"),
        ({"generations": None}, "unless there is a budget"),
        ({"evaluations": 10**12, "population": 1}, "would take over"),
    ],
)
def test_a_budget_that_makes_no_sense_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Experiment(name="budget", problem="even-6-parity", **settings)
