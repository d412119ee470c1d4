"""The engine's runs are those of a plain GP that takes no shortcuts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpengine.costs import adjusted_range, individuals_range
from gpengine.evolution.batch import Batch
from tests.gpengine.runs import best_program
from tests.gpengine.strategies import ANT, BOOLEAN, REGRESSION, experiments, rooms, seeds
from tests.gpengine.textbook_gp import TextbookRun, with_select

ROULETTE = ["proportionate", "over-selection"]
# Each line is compiled apart.
COMBINATIONS = {
    "boolean": (BOOLEAN, ["tournament"]),
    "boolean lexicase": (BOOLEAN, ["lexicase"]),
    "regression": (REGRESSION, ["tournament"]),
    "regression lexicase": (REGRESSION, ["lexicase", "epsilon-lexicase"]),
    "ant": (ANT, ["tournament"]),
    "ant roulette": (ANT, ROULETTE),
}
SLOW_COMBINATIONS = {
    "boolean roulette": (BOOLEAN, ROULETTE),
    "regression roulette": (REGRESSION, ROULETTE),
}


def assert_same_as_textbook(experiment, seed, room):
    runs = Batch(experiment, seed, range(1, 3), room=room).run()
    for number, (outcome, history, codes) in enumerate(zip(*runs, strict=True), start=1):
        expected = TextbookRun(experiment, seed, number)
        for field in ("solved", "generation", "individuals", "goal_only", "best_fitness"):
            assert outcome[field] == getattr(expected, field), field
        assert outcome["adjusted"] == pytest.approx(expected.adjusted)
        assert outcome["best_test_error"] == pytest.approx(expected.test_error, nan_ok=True)
        assert outcome["best_hits"] == expected.best.hits
        trees = {name: with_select(tree) for name, tree in expected.program.items()}
        assert best_program(experiment, codes) == trees
        for field in history.dtype.names:
            assert history[field] == pytest.approx([entry[field] for entry in expected.history])
        assert outcome["individuals"] <= individuals_range(experiment).greatest
        assert outcome["adjusted"] <= adjusted_range(experiment).greatest + 1e-9
    assert number == 2


@pytest.mark.parametrize("kind", COMBINATIONS)
def test_runs_are_those_of_textbook_gp(kind):
    @settings(max_examples=120 if kind == "boolean" else 40)
    @given(experiments(*COMBINATIONS[kind]), seeds, rooms)
    def check(experiment, seed, room):
        assert_same_as_textbook(experiment, seed, room)

    check()


@pytest.mark.slow
@pytest.mark.parametrize("kind", COMBINATIONS | SLOW_COMBINATIONS)
@settings(max_examples=150)
@given(st.data(), seeds, rooms)
def test_longer_runs_are_those_of_textbook_gp(kind, data, seed, room):
    drawn = experiments(*(COMBINATIONS | SLOW_COMBINATIONS)[kind], population=40, generations=14)
    assert_same_as_textbook(data.draw(drawn), seed, room)
