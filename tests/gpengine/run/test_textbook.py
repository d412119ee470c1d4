"""The engine's runs are those of a plain GP that takes no shortcuts."""

import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpengine import Experiment
from gpengine.problems.dataset import Dataset
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.records import GENERATION_MEASURES
from gpengine.run.batch import Batch
from gpengine.settings.cost_ranges import adjusted_range, individuals_range
from tests.gpengine.elementary import ELEMENTARY
from tests.gpengine.interpreter import FUNCTIONS
from tests.gpengine.runs import best_program
from tests.gpengine.strategies import (
    ANT,
    BOOLEAN,
    REGRESSION,
    TABLE,
    buffer_sizes,
    experiments,
    seeds,
)
from tests.gpengine.textbook_gp import TextbookRun, with_select

ROULETTE = ["proportionate", "over-selection"]
# Each line is compiled apart, but for the table.
COMBINATIONS = {
    "boolean": (BOOLEAN, ["tournament"]),
    "boolean lexicase": (BOOLEAN, ["lexicase"]),
    "regression": (REGRESSION, ["tournament"]),
    "table": (TABLE, ["tournament"]),
    "regression lexicase": (REGRESSION, ["lexicase", "epsilon-lexicase"]),
    "ant": (ANT, ["tournament"]),
    "ant roulette": (ANT, ROULETTE),
}
SLOW_COMBINATIONS = {
    "boolean roulette": (BOOLEAN, ROULETTE),
    "regression roulette": (REGRESSION, ROULETTE),
}


@pytest.mark.parametrize("name", ELEMENTARY)
def test_elementary_functions_are_within_two_units_of_the_last_place(name):
    dice = np.random.default_rng(1)
    wide = dice.choice([-1, 1], 20_000) * 10 ** dice.uniform(-323, 308, 20_000)
    spans = (dice.uniform(-span, span, 20_000) for span in (2, 750, 10**6))
    near_zeros = np.arange(0, 600_000, 37) * (math.pi / 2)
    for x in np.concatenate([wide, *spans, near_zeros, [math.inf, -math.inf, math.nan]]).tolist():
        ours, theirs = ELEMENTARY[name](x), FUNCTIONS[name](x)
        assert repr(ours) == repr(theirs) or abs(ours - theirs) <= 2 * math.ulp(theirs), x
    # Protected division depends on these being exact.
    assert ELEMENTARY[name](at := float("log" in name)) == FUNCTIONS[name](at)


# A difference in the last place would change a tournament, and then the whole run.
@patch.dict(FUNCTIONS, ELEMENTARY)
def assert_same_as_textbook(experiment, seed, sizes):
    runs = Batch(experiment, seed, range(1, 3), sizes=sizes).run()
    for number, (outcome, history, codes) in enumerate(zip(*runs[:3], strict=True), start=1):
        expected = TextbookRun(experiment, seed, number)
        for field in ("solved", "generation", "individuals", "goal_only", "best_fitness"):
            assert outcome[field] == getattr(expected, field), field
        assert outcome["adjusted"] == pytest.approx(expected.adjusted)
        assert outcome["best_test_error"] == pytest.approx(expected.test_error, nan_ok=True)
        assert outcome["best_hits"] == expected.best.hits
        trees = {name: with_select(tree) for name, tree in expected.program.items()}
        assert best_program(experiment, codes) == trees
        assert history["generation"].tolist() == list(range(outcome["generation"] + 1))
        assert history["individuals"][-1] == outcome["individuals"]
        for field in GENERATION_MEASURES.names:
            assert history[field] == pytest.approx([entry[field] for entry in expected.history])
        assert outcome["individuals"] <= individuals_range(experiment).greatest
        assert outcome["adjusted"] <= adjusted_range(experiment).greatest + 1e-9
    assert number == 2


@pytest.mark.parametrize("kind", COMBINATIONS)
def test_runs_are_those_of_textbook_gp(kind):
    @settings(max_examples=120 if kind in ("boolean", "table") else 40)
    @given(experiments(*COMBINATIONS[kind]), seeds, buffer_sizes)
    def check(experiment, seed, sizes):
        assert_same_as_textbook(experiment, seed, sizes)

    check()


@pytest.mark.parametrize(
    "stage",
    [
        {"cases": 1, "generations": 4, "saturation": 0.3},
        {"cases": 3, "pick": "random", "generations": 4},
        {"cases": 2, "pick": "redrawn"},
        {"cases": 1, "pick": "automatic"},
    ],
    ids=["first", "random", "redrawn", "automatic"],
)
def test_subsets_of_a_table_near_the_bar_are_judged_as_in_textbook_gp(stage):
    """Few drawn experiments have a subset that some pass and a goal that is solved later."""
    x, noise = np.random.default_rng(1).normal(size=(2, 40))
    data = Dataset.points(["x"], "y", np.column_stack([x, 5 * (x + 0.03 * noise)]) * 1e-6)
    experiment = Experiment(
        name="near",
        problem=data.as_problem("t") | {"test_share": 0.5},
        functions=["+", "-"],
        constants=False,
        stages=[stage],
        population=8,
        generations=6,
        max_depth=4,
    )
    in_blocks = BufferSizes(value_bytes=1)
    for seed in range(20):
        assert_same_as_textbook(experiment, seed, in_blocks)
    assert set(Batch(experiment, 0, range(1, 101)).run().outcomes["solved"]) == {False, True}


@pytest.mark.slow
@pytest.mark.parametrize("kind", COMBINATIONS | SLOW_COMBINATIONS)
@settings(max_examples=150)
@given(st.data(), seeds, buffer_sizes)
def test_longer_runs_are_those_of_textbook_gp(kind, data, seed, sizes):
    drawn = experiments(*(COMBINATIONS | SLOW_COMBINATIONS)[kind], population=40, generations=14)
    assert_same_as_textbook(data.draw(drawn), seed, sizes)
