"""Multi-gene models, and the options that fit a tree's output to the data."""

import numpy as np
import pytest

from gpengine import Experiment, InputError
from gpengine.problems.dataset import Dataset
from gpengine.problems.evaluation.buffer_sizes import BufferSizes
from gpengine.representations.tree.program import Program
from gpengine.run.batch import Batch
from sessions.models.model import Model
from tests.gpengine.runs import results
from tests.tables import noisy_problem

SHORT = {"population": 60, "generations": 12}
TREES = SHORT | {"functions": ["+", "-", "*", "aq", "sin"], "max_size": 40}
METHODS = {
    "multi-gene": SHORT,
    "sampled": SHORT | {"sample_rows": 40},
    "elitist, with no constants": SHORT | {"elitism": 2, "constants": False},
    "scaled": TREES | {"linear_scaling": True},
    "standardised": TREES | {"standardise": True},
    "squared": TREES | {"squared_error": True},
    "scaled, with ADFs": TREES | {"linear_scaling": True, "standardise": True, "adfs": [2]},
    "everything": TREES
    | {"linear_scaling": True, "standardise": True, "squared_error": True}
    | {"tune_constants": 0.2, "search": "nsga-ii"},
    "plain": TREES,
}


def evolve(runs=4, sizes=None, first=1, **settings):
    experiment = Experiment(**{"name": "a", "problem": noisy_problem()} | settings)
    batch = Batch(experiment, 5, range(first, runs + 1), sizes=sizes or BufferSizes())
    return experiment, batch.run()


def model_of(experiment, run, codes):
    language = experiment.language
    program = Program.decode(codes, language.primitives, language.program_branches)
    return Model(experiment, 5, run, program)


def r_squared(errors, targets):
    return 1 - np.mean(errors**2) / np.var(targets)


@pytest.mark.parametrize("method", METHODS)
def test_the_stored_program_has_the_stored_measures(method):
    experiment, runs = evolve(**METHODS[method])
    for outcome, codes in zip(runs.outcomes, runs.programs, strict=True):
        model = model_of(experiment, outcome["run"], codes)
        errors = model.outputs(model.inputs_of(model.points)) - model.points[-1]
        for part, rows in (("train", slice(90)), ("test", slice(90, None))):
            expected = r_squared(errors[rows], model.points[-1, rows])
            assert outcome[f"{part}_r2"] == pytest.approx(expected)
            assert outcome[f"{part}_rmse"] == pytest.approx(np.sqrt(np.mean(errors[rows] ** 2)))
        assert outcome["best_fitness"] == pytest.approx(abs(errors[:90]).sum())
        assert outcome["best_test_error"] == pytest.approx(abs(errors[90:]).mean())


@pytest.mark.parametrize("method", METHODS)
def test_runs_depend_on_neither_buffers_nor_batches(method):
    tiny = BufferSizes(1, value_bytes=1, history_rows=1, program_codes=1, sample_bytes=1)
    _, whole = evolve(**METHODS[method])
    _, later = evolve(sizes=tiny, first=3, **METHODS[method])
    assert results(later) == results(whole)[2:]
    assert repr(later.fronts.get(4)) == repr(whole.fronts.get(4))


def test_the_linear_baseline_is_least_squares_on_the_same_rows():
    experiment, runs = evolve(**SHORT)
    for outcome in runs.outcomes:
        *x, y = experiment.problem.definition.table(5, outcome["run"])
        design = np.column_stack([np.ones_like(y), *x])
        errors = design @ np.linalg.lstsq(design[:90], y[:90])[0] - y
        assert outcome["linear_train_r2"] == pytest.approx(r_squared(errors[:90], y[:90]))
        assert outcome["linear_test_r2"] == pytest.approx(r_squared(errors[90:], y[90:]))


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-150, 0), (1e150, 0), (1, 1e9)])
def test_the_defaults_find_what_a_line_cannot_in_any_unit(scale, shift):
    _, runs = evolve(runs=5, problem=noisy_problem(scale=scale, shift=shift))
    assert np.median(runs.outcomes["test_r2"]) > 0.98
    assert np.median(runs.outcomes["linear_test_r2"]) < 0.7


def test_pure_noise_is_not_fitted():
    table = np.random.default_rng(1).normal(size=(200, 6))
    _, runs = evolve(runs=5, problem=Dataset.points(list("abcde"), "y", table).as_problem("t"))
    assert np.median(runs.outcomes["best_size"]) <= 10
    assert runs.outcomes["train_r2"].max() < 0.15


@pytest.mark.parametrize("method", ["multi-gene", "sampled", "scaled", "everything"])
def test_solved_is_the_problems_rule_on_all_training_rows(method):
    x = np.random.default_rng(2).uniform(1, 3, (2, 120))
    for noise, is_solved in ((0.0, True), (0.06, False)):  # An R² of 1, or of about 0.997.
        y = 2 * x[0] + 5 + noise * np.random.default_rng(3).normal(size=120)
        problem = Dataset.points(["a", "b"], "y", np.vstack([x, y]).T).as_problem("t")
        outcomes = evolve(problem=problem, **METHODS[method])[1].outcomes
        assert outcomes["solved"].tolist() == (outcomes["train_r2"] >= 0.999).tolist()
        assert outcomes["solved"].tolist() == [is_solved] * 4


def test_the_limits_on_genes_hold():
    _, runs = evolve(size_penalty=0, genes=2, gene_size=5, model_size=7, **SHORT)
    assert max(history["mean_size"].max() for history in runs.histories) <= 7
    assert runs.outcomes["best_size"].max() <= 7 + 1 + 2 * 3


def test_tuning_is_charged_and_finds_constants():
    x = np.linspace(-3, 3, 60)
    problem = Dataset.points(["x"], "y", np.column_stack([x, 7.3 * x + 41.9])).as_problem("t")
    settings = METHODS["everything"] | {"linear_scaling": False, "standardise": False}
    settings |= {"problem": problem | {"threshold": 1e-2}, "generations": None, "evaluations": 3000}
    tuned = evolve(runs=10, **settings)[1].outcomes
    untuned = evolve(runs=10, **settings | {"tune_constants": 1e-9})[1].outcomes
    assert np.median(tuned["train_rmse"]) < np.median(untuned["train_rmse"]) / 100
    assert (tuned["individuals"] > 60 * (tuned["generation"] + 1)).all()
    assert tuned["individuals"].max() <= 3000


def test_nsga_ii_keeps_a_front_that_ends_in_its_best():
    experiment, runs = evolve(**METHODS["everything"])
    for outcome, history in zip(runs.outcomes, runs.histories, strict=True):
        front, squares = runs.fronts[outcome["run"]], []
        for member in front:
            model = model_of(experiment, outcome["run"], member.codes)
            errors = (model.outputs(model.inputs_of(model.points)) - model.points[-1])[:90]
            assert member.fitness == pytest.approx(abs(errors).sum())
            squares.append(np.mean(errors**2))
        assert len(front) > 1
        assert (np.diff([member.size for member in front]) > 0).all()
        assert (np.diff(squares) < 0).all()
        assert front[-1].fitness == pytest.approx(outcome["best_fitness"], 1e-3)
        assert history["best_fitness"][-1] == pytest.approx(outcome["best_fitness"])


@pytest.mark.parametrize(
    ("settings", "representation"),
    [
        ({}, "multi-gene"),
        ({"tournament": 3, "functions": ["+", "*"]}, "multi-gene"),
        ({"adfs": [2]}, "tree"),
        ({"max_depth": 17}, "tree"),
        ({"crossover": 0.5}, "tree"),
        ({"linear_scaling": False}, "tree"),
        ({"stages": [{"cases": 9, "generations": 3}]}, "tree"),
        ({"problem": "quartic"}, "tree"),
    ],
)
def test_a_table_is_multi_gene_unless_a_setting_needs_trees(settings, representation):
    experiment = Experiment(**{"name": "a", "problem": noisy_problem()} | settings)
    assert experiment.representation == representation
    assert Experiment.checked(experiment.given_settings()) == experiment


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"representation": "multi-gene", "max_depth": 5}, "max_depth: is not used by the multi"),
        ({"representation": "tree", "genes": 3}, "genes: is not used by the tree"),
        ({"representation": "multi-gene", "problem": "even-3-parity"}, "multi-gene is not for"),
        ({"linear_scaling": True, "problem": "even-3-parity"}, "linear_scaling: is only for"),
        ({"tune_constants": 0.1, "problem": "quartic"}, "tune_constants: needs constants"),
        ({"search": "nsga-ii", "tournament": 3}, "tournament: is not used by nsga-ii"),
    ],
)
def test_settings_that_would_do_nothing_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Experiment.checked({"name": "a", "problem": noisy_problem()} | settings)
