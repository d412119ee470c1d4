import subprocess
import sys
from pathlib import Path

import pytest

from gpengine import InputError
from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES
from sessions import Session, load_plugin, load_study, run
from sessions.exports.study_file import plugin_source, study_text
from sessions.plugins import load_installed_plugins, retry_with_latest
from sessions.running.runner import RunError
from tests.helpers import everything_in, finished_session, small

HEADER = """from typing import Annotated, NamedTuple
from pydantic import Field
from gpengine.plugins.api import *
"""
# Copies of the built-in plugins. Their settings have the names of the engine's own methods.
COPIES = f"""{HEADER}
@kernel
def rival(population, random, fault):
    if fault == 1:
        raise ValueError("no rival")
    return random.below(len(population.fitness))

@selection("copy")
class Copy(NamedTuple):
    score: Annotated[int, Field(ge=1)] = 7
    fault: int = 0

    def select(self, population, random):
        winner = rival(population, random, self.fault)
        for _ in range(self.score - 1):
            other = rival(population, random, 0) + 10**6 * (self.fault == 2)
            if population.fitness[other] < population.fitness[winner]:
                winner = other
        return -1 if self.fault == 3 else winner

@variation("regrow")
class Regrow(NamedTuple):
    chance: float = 0.9
    looks: int = 0
    fault: int = 0

    def vary(self, trees, tree, random):
        child = trees.replace_at(trees.pick_point(tree, self.chance), trees.grow(5))
        for _ in range(self.looks):
            trees.error_of(child)
        while self.fault == 1:
            trees.grow(6)
        while self.fault == 3:
            trees.error_of(child)
        if self.fault == 4:
            trees.pick_point(tree, float("nan"))
        if self.fault == 5:
            trees.grow(self.fault / 2)
        return 10**9 if self.fault == 2 else child + 0.5 * (self.fault == 6)

@fitness("slim")
class Slim(NamedTuple):
    fault: int = 0

    def rate(self, population, individual, size):
        if self.fault == 1:
            return population.error[individual] // 0
        return population.error[individual] + 0.01 * size

@staging("double")
class Double(NamedTuple):
    fickle: bool = False
    fault: int = 0

    def choose_cases(self, stage):
        if self.fault == 1:
            return stage.cases / 0
        if self.fickle:
            return 4 if stage.cases == 8 else 8
        return 2 * stage.cases if stage.passed else stage.cases
"""
GATE = f"""{HEADER}
@boolean_function("gate")
class Gate(NamedTuple):
    inverts: bool = False

    def apply(self, a, b):
        return (a != b) != self.inverts
"""
GOAL = {"problem": "even-4-parity", "adfs": [2], "exact_seed": 5}


def load(source, file="idea.py"):
    Path(file).write_text(source)
    return load_plugin(file)


def copies(**plugins):
    load(COPIES)
    roles = {"selection": "copy", "variation": "regrow", "fitness": "slim", "staging": "double"}
    return small(**GOAL, **roles, plugins=plugins)


def results(experiment):
    with Session.in_memory() as session:
        session.add([experiment])
        run(session)
        return session.experiments["small"].runs, everything_in(session)


def test_copies_of_the_built_in_pieces_give_the_same_runs():
    built_in = small(**GOAL, subtree_mutation=0.1, parsimony=0.01, stages=[{"pick": "automatic"}])
    assert results(copies())[1] == results(built_in)[1]


def test_evaluations_are_charged_and_change_nothing_else():
    none, one, three = (results(copies(regrow={"looks": n}))[0] for n in (0, 1, 3))
    assert none["best_fitness"].tolist() == three["best_fitness"].tolist()
    for cost in ("individuals", "adjusted"):
        assert (one[cost] > none[cost]).all()
        assert (three[cost] - none[cost] == 3 * (one[cost] - none[cost])).all()


def test_a_fickle_staging_rule_cannot_hang_a_run():
    assert results(copies(double={"fickle": True}))[0]["generation"].max() == 10


@pytest.mark.parametrize(
    ("plugin", "fault", "line", "message"),
    [
        ("copy", 1, 'raise ValueError("no rival")', "ValueError: no rival"),
        ("copy", 2, "if population.fitness[other]", "IndexError"),
        ("copy", 3, "def select", "not in the population"),
        ("regrow", 1, "def vary", "at most 20,000 nodes"),
        ("regrow", 2, "def vary", "not a tree"),
        ("regrow", 3, "while self.fault == 3", "may never end"),
        ("regrow", 4, "trees.pick_point(tree, float", "cannot be NaN"),
        ("regrow", 5, "trees.grow(self.fault", "a whole depth"),
        ("regrow", 6, "def vary", "not a tree"),
        ("slim", 1, "return population.error[individual] //", "division by zero"),
        ("double", 1, "def choose_cases", "NaN or infinity"),
    ],
)
def test_a_fault_is_traced_to_its_line_and_stops_only_its_experiment(plugin, fault, line, message):
    number = COPIES[: COPIES.index(line)].count("\n") + 1
    with Session.in_memory() as session:
        session.add([copies(**{plugin: {"fault": fault}}), small("sound")])
        with pytest.raises(RunError, match=f"idea.py, line {number}: .*{message}"):
            run(session, workers=1)
        assert [each.saved for each in session.experiments.values()] == [0, 40]


def test_a_boolean_function_must_give_truths_and_can_be_put_right():
    load(GATE.replace("(a != b) != self.inverts", "-1 - (a & b)"))
    with pytest.raises(RunError, match="line 9: it must return True or False"):
        finished_session("s", small(functions=["gate"]))
    load(GATE)
    with Session.write("s") as session:
        retry_with_latest(session)
        run(session)
        assert plugin_source([session.experiments["small"]]) == GATE


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("while a: pass", "10: .*may never end"),
        ("sum(1 for _ in range(10**18))", "10: .*may never end"),
        ("self.apply(a, b)", "(9|10): RecursionError"),
        ("raise SystemExit", "10: SystemExit"),
    ],
)
def test_plain_python_that_never_returns_stops_only_its_experiment(statement, message, monkeypatch):
    monkeypatch.setattr("gpengine.plugins.endless_loops.BUDGET", 10_000)
    load(GATE.replace("        return", f"        {statement}\n        return"))
    with Session.in_memory() as session:
        session.add([small(functions=["gate"]), small("sound")])
        with pytest.raises(RunError, match=f"idea.py, line {message}"):
            run(session, workers=1)
        assert [each.saved for each in session.experiments.values()] == [0, 40]


def test_a_file_that_never_finishes_loading(monkeypatch):
    monkeypatch.setattr("gpengine.plugins.endless_loops.BUDGET", 10_000)
    with pytest.raises(InputError, match=r"line 11: .*may never end"):
        load(GATE + "while True: pass\n")


def test_a_compile_error_is_traced_to_its_line():
    load(f"""{HEADER}
@selection("typo")
class Typo(NamedTuple):
    def select(self, population, random):
        return random.blow(3)
""")
    with pytest.raises(
        RunError,
        match=r"idea.py, line 8: cannot be compiled: .*'blow'; did you mean .below.*`return",
    ):
        results(small(selection="typo"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (GATE.replace("(a != b)", "(a != b"), "line 10: SyntaxError"),
        (GATE + "import nothing_here\n", "line 11: ModuleNotFoundError"),
        (GATE.replace('"gate"', '"nand"'), 'line 5: ValueError: "nand" is built in'),
        (GATE.replace(": bool = False", ": bool"), "inverts must be an int, float or bool with"),
        (GATE.replace("apply", "use"), "needs a method called apply"),
        (GATE.replace("bool = False", "int = 0.7"), "is not of type int"),
        (GATE.replace("(a != b)", "np.random.rand()"), "will not repeat"),
        (HEADER, "at least one plug-in"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_loaded(source, message):
    with pytest.raises(InputError, match=message):
        load(source)
    assert not LATEST_VERSIONS


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"selection": "copy", "plugins": {"copy": {"score": 0}}},
            "copy.score: must be at least 1",
        ),
        ({"selection": "copy", "plugins": {"copy": {"scor": 2}}}, 'did you mean "score"'),
        ({"plugins": {"copy": {"score": 2}}}, "is not in use"),
        ({"variation": "copy"}, "choose from regrow"),
        ({"variation": "regrow", "variation_chance": 0.5}, "add up to 1.4"),
    ],
)
def test_settings_are_checked(settings, message):
    load(COPIES)
    with pytest.raises(InputError, match=message):
        type(small()).checked({"name": "a", "problem": "quartic"} | settings)


def test_limits_hold_when_a_plugin_is_loaded_after_its_session_was_opened():
    source = COPIES + "# Another version.\n"
    load(source)
    with Session.write("s") as session:
        session.add([small(selection="copy")])
    LOADED_CLASSES.clear()
    Session.read("s").close()
    load(source)
    with pytest.raises(ValueError, match="must be at least 1"):
        small(selection="copy", plugins={"copy": {"score": 0}})


def test_versions_stay_apart_and_stored_code_is_never_run():
    first = GATE + 'open("ran", "w").close()\n'
    load(first)
    finished_session("s", small("old", functions=["gate"]))
    load(GATE.replace("a != b", "a == b"))
    with pytest.raises(InputError, match="plugins: the session has"):
        finished_session("s", small("old", functions=["gate"]))
    finished_session("s", small("new", functions=["gate"], problem="odd-2-parity"))
    with Session.write("s") as session:
        session.add_runs(["old"], 5)
        assert plugin_source([session.experiments["old"]]) == first

    Path("ran").unlink()
    command = [sys.executable, "-m", "tui", "run", "s"]
    resumed = subprocess.run([*command, "--plugin", "idea.py"], capture_output=True, text=True)
    assert (resumed.returncode, Path("ran").exists()) == (1, False)
    assert "name that version of idea.py with --plugin" in resumed.stderr
    load(first, "old.py")
    with Session.write("s") as session:
        run(session)
        assert session.experiments["old"].saved == 45


def test_a_setting_is_swept_and_exported():
    load(GATE)
    Path("study.toml").write_text("""[[experiment]]
name = "g"
problem = "odd-2-parity"
functions = ["gate"]
max_depth = 2
runs = 3
sweep = { "plugins.gate.inverts" = [false, true] }
""")
    with Session.read(finished_session("s", *load_study("study.toml").experiments)) as session:
        solved = {name: each.runs["solved"].sum() for name, each in session.experiments.items()}
        assert solved == {"g[inverts=false]": 3, "g[inverts=true]": 0}
        Path("again.toml").write_text(study_text(session.experiments, list(session.experiments)))
    again, original = (
        [(it.sweep, it.model_dump(exclude={"membership"})) for it in load_study(file).experiments]
        for file in ("again.toml", "study.toml")
    )
    assert again == original


def test_an_entry_point_names_a_file(monkeypatch):
    Path("my_gates.py").write_text(GATE)
    Path("gates-1.dist-info").mkdir()
    Path("gates-1.dist-info/METADATA").write_text("Name: gates\nVersion: 1\n")
    Path("gates-1.dist-info/entry_points.txt").write_text("[gptui.plugins]\ngates = my_gates\n")
    monkeypatch.syspath_prepend(Path.cwd())
    load_installed_plugins()
    assert [each.name for each in LOADED_CLASSES] == ["gate"]
