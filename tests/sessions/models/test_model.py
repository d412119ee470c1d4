"""A model gives the same predictions as a formula, as a module and from a file."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sympy

from gpengine import Experiment, InputError
from gpengine.problems.primitives import Primitive
from gpengine.problems.regression.definition import OPERATIONS
from gpengine.representations.tree.program import Program
from sessions import Session, best_model, load_plugin, predict, read_problem, run, verify
from sessions.exports.splits import write_splits
from sessions.models.model import Model
from tests.helpers import everything_in, finished_session, small
from tests.tables import HEADINGS, messy_rows, noisy_problem, save_rows

NEW_ROWS = messy_rows(25, seed=1)
TREES = {"population": 80, "generations": 8, "runs": 4, "max_size": 60}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("models"), messy_rows(150)
    rows[3]["target"], rows[4]["E"] = "", "NA"
    problem = read_problem(save_rows(folder / "birds.csv", rows))
    modern = {"linear_scaling": True, "standardise": True, "squared_error": True}
    return finished_session(
        folder / "birds.gpsession",
        Experiment(name="genes", problem=problem, representation="multi-gene", runs=4),
        Experiment(name="koza", problem=problem, representation="tree", adfs=[2], **TREES),
        Experiment(
            name="front", problem=problem, tune_constants=0.2, search="nsga-ii", **modern, **TREES
        ),
        workers=2,
    )


def gptui(*words):
    command = [sys.executable, "-m", "tui", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def module_of(source):
    exec(source, module := {})
    return module


def by_formula(formula, rows):
    expression = sympy.sympify(formula)

    def value(name, row):
        heading, _, category = name.partition("=")
        return float(row[heading] == category) if category else row[name]

    symbols = list(expression.free_symbols)
    function = sympy.lambdify(symbols, expression, "mpmath", dummify=True)
    return [float(function(*(value(symbol.name, row) for symbol in symbols))) for row in rows]


@pytest.mark.parametrize("name", ["genes", "koza", "front"])
@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_formula_module_and_predict_agree(path, name, number):
    shuffled = ["a-b", "species", "note", "stamp", "site", "E", "lambda", "Body mass (g)"]
    with Session.read(path) as session:
        predictions = predict(session, name, save_rows("new.csv", NEW_ROWS, shuffled), number)
        model = best_model(session, name, number)
    module = module_of(model.python)
    assert module["INPUTS"] == tuple(HEADINGS[1:-1])
    columns = [[row[heading] for row in NEW_ROWS] for heading in module["INPUTS"]]
    assert module["program"](*columns).tolist() == predictions.tolist()
    assert module["program"](*(column[0] for column in columns)) == pytest.approx(predictions[0])
    assert by_formula(model.formula, NEW_ROWS) == pytest.approx(predictions, 1e-6)


def test_the_commands_use_the_run_with_least_training_error(path):
    with Session.read(path) as session:
        fittest = int(session.experiments["genes"].runs["best_fitness"].argmin()) + 1
        expected = predict(session, "genes", save_rows("new.csv", NEW_ROWS), fittest)
        model = best_model(session, "genes", fittest)
    rows = csv.DictReader(io.StringIO(gptui("predict", path, "genes", "new.csv").stdout))
    assert [float(row["prediction"]) for row in rows] == expected.tolist()
    assert np.median(abs(expected - [row["target"] for row in NEW_ROWS])) < 2  # Noise gives 0.7.
    assert gptui("export", path, "genes", "--python").stdout == model.python
    assert gptui("export", path, "genes", "--formula").stdout == f"{model.formula}\n"
    assert model.latex in gptui("export", path, "genes", "--latex").stdout
    assert json.loads(gptui("show", path, "genes", "--format", "json").stdout)["run"] == fittest


def test_a_missing_column_or_a_new_category_is_named(path):
    save_rows("short.csv", NEW_ROWS, [heading for heading in HEADINGS if heading != "stamp"])
    save_rows("emu.csv", [NEW_ROWS[0] | {"species": "Emu"}])
    for file, cause in (("short.csv", 'has no column "stamp"'), ("emu.csv", "'Emu' is not one")):
        result = gptui("predict", path, "genes", file)
        assert (result.returncode, result.stdout) == (2, "")
        assert cause in result.stderr


def test_a_gap_gets_the_median_of_the_runs_training_rows(path):
    with Session.read(path) as session:
        model = best_model(session, "genes", 2)
        median = np.median(model.points[0, :112])
        rows = [NEW_ROWS[0] | {"Body mass (g)": mass} for mass in ("", median, 1)]
        gap, filled, other = predict(session, "genes", save_rows("new.csv", rows), 2)
    assert gap == filled != other


def test_exported_splits_give_the_stored_test_error(path):
    rows, stream = messy_rows(150), io.StringIO()
    rows[4]["E"] = ""
    with Session.read(path) as session:
        write_splits(session.experiments.values(), stream)
        splits = {}
        for name, number, row in list(csv.reader(io.StringIO(stream.getvalue())))[1:]:
            splits.setdefault((name, int(number)), []).append(int(row))
        assert splits["genes", 2] == splits["koza", 2] != splits["koza", 3]
        tested = [rows[row - 1] for row in splits["genes", 2]]
        predictions = predict(session, "genes", save_rows("test.csv", tested), 2)
        stored = session.experiments["genes"].outcome_of(2)["best_test_error"]
    assert abs(predictions - [row["target"] for row in tested]).mean() == pytest.approx(stored)


def test_runs_and_fronts_replay_with_any_number_of_workers(path):
    assert verify(path, None).is_sound
    with Session.read(path) as session:
        settings = [stored.settings for stored in session.experiments.values()]
        with Session.read(finished_session("again", *settings, workers=1)) as again:
            assert everything_in(again) == everything_in(session)
            assert again.details("front", 3).front == session.details("front", 3).front != []


def model_with(*names, problem=None):
    arities = {primitive.name: primitive.arity for primitive in OPERATIONS}
    tree = tuple(Primitive(name, arities.get(name, 0)) for name in names)
    settings = Experiment(name="a", problem=problem or noisy_problem(), representation="tree")
    return Model(settings, 1, 1, Program({"y": tree}))


@pytest.mark.parametrize("primitive", OPERATIONS, ids=lambda primitive: primitive.name)
def test_each_function_has_one_meaning(primitive):
    settings = {"functions": [primitive.name], "max_depth": 2, "population": 8, "generations": 0}
    problem = noisy_problem(shift=3, test_share=0)
    with Session.in_memory() as session:
        session.add([Experiment(name="a", problem=problem, runs=12, **settings)])
        run(session)
        for outcome in session.experiments["a"].runs:
            model = best_model(session, "a", outcome["run"])
            errors = model.outputs(model.inputs_of(model.points)) - model.points[-1]
            assert outcome["best_fitness"] == pytest.approx(abs(errors).sum())
    model = model_with(primitive.name, *"ab"[: primitive.arity], problem=problem)
    expected = model.predict({"a": [1.5], "b": [2.5], "c": [0]})[0]
    assert by_formula(model.formula, [{"a": 1.5, "b": 2.5}]) == pytest.approx([expected])
    assert module_of(model.python)["program"](1.5, 2.5, 0) == expected


def test_protection_stays_in_the_formula_where_the_data_needs_it():
    Path("t.csv").write_text("a,b,y\n1,0,1\n2,3,5\n4,2,7\n")
    model = model_with("+", "pdiv", "a", "b", "plog", "b", problem=read_problem("t.csv"))
    assert by_formula(model.formula, [{"a": 5, "b": 0}, {"a": 5, "b": 1}]) == [1, 5]
    assert model.equation == "y = pdiv(a, b) + plog(b)"


def test_a_formula_is_simplified():
    model = model_with("-", "*", "+", "a", "1.0", "-", "a", "1.0", "pdiv", "b", "-", "c", "c")
    assert model.equation == "y = a**2 - 2"
    assert model.latex == "y = a^{2} - 2"


def test_a_huge_program_has_a_module_but_no_formula():
    model = model_with(*["+", "a"] * 900, "b")
    assert model.formula is None
    assert module_of(model.python)["program"](1, 2, 3) == 902


def test_names_stay_text():
    evil = ['"""\\', "__import__('os')", "np", "x{y}$%", "1st"]
    rows = [dict(zip([*evil, "y"], np.arange(6.0) ** n, strict=True)) for n in (1, 2)]
    problem = read_problem(save_rows("t.csv", rows, [*evil, "y"]))
    names = problem["data"].facts["inputs"]
    model = model_with(*"++++", *names, problem=problem)
    assert {symbol.name for symbol in sympy.sympify(model.formula).free_symbols} == set(evil)
    assert module_of(model.python)["program"](1, 2, 3, 4, 5) == 15
    assert r"\textit{x\{y\}\$\%}" in model.latex


def test_a_plugins_function_needs_its_plugin():
    Path("leaky.py").write_text(
        "from typing import NamedTuple\n"
        "from gpengine.plugins.api import regression_function\n"
        "@regression_function('leaky')\n"
        "class Leaky(NamedTuple):\n"
        "    def apply(self, a):\n"
        "        return a if a > 0 else a / 10\n"
    )
    load_plugin("leaky.py")
    settings = Experiment(name="a", problem=noisy_problem(), functions=["leaky"])
    model = Model(settings, 1, 1, Program({"y": (Primitive("leaky", 1), Primitive("a", 0))}))
    assert model.predict({"a": [-5, 5], "b": 0, "c": 0}).tolist() == [-0.5, 5]
    assert str(sympy.sympify(model.formula)) == "leaky(a)"
    with pytest.raises(InputError, match='uses "leaky", which cannot be written with numpy'):
        _ = model.python


@pytest.mark.parametrize("settings", [{}, {"adfs": [2, 2]}, {"problem": "half-adder-1"}])
def test_a_boolean_program_exports_as_python(settings):
    with Session.read(finished_session("s", small(runs=5, **settings))) as session:
        stored = session.experiments["small"]
        problem = stored.settings.problem.definition
        cases = np.arange(problem.cases)
        for outcome in stored.runs:
            program = module_of(best_model(session, "small", outcome["run"]).python)["program"]
            outputs = np.atleast_2d(program(*(cases >> n & 1 for n in range(len(problem.inputs)))))
            targets = [problem.target(cases) >> n & 1 for n in range(len(outputs))]
            assert (outputs != targets).sum() == outcome["best_fitness"]
