"""The user's modules that a plug-in imports are part of its version."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from gpengine import InputError
from gpengine.compiler.entry_points import compiled
from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES, Declaration
from gpengine.plugins.faults import reporting_plugin_errors
from gpengine.run.batch import Batch
from gpengine.settings.memory import cases_kept
from gpengine.stages.automatic import StageState
from sessions import Session, load_plugin, run
from sessions.backends.base import Task
from sessions.backends.dask_worker import request_for
from sessions.plugins import load_installed_plugins
from sessions.running.runner import RunError
from tests.helpers import everything_in, finished_session, small
from tests.sessions.test_plugins import GATE, HEADER
from tui.system.detach import _plugin_options

XOR, AND = "def rule(a, b):\n    return a != b\n", "def rule(a, b):\n    return a and b\n"
GPTUI = [sys.executable, "-P", "-m", "tui"]


def gate(top="from helper import rule", call="rule(a, b)"):
    return f"{top}\n" + GATE.replace("(a != b) != self.inverts", call)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def load(files):
    write(files)
    return load_plugin("own/idea.py")[0]


def test_a_single_file_keeps_the_digest_that_0_1_0_gave_it():
    declaration = load({"own/idea.py": GATE, "own/pydantic.py": "", "own/typing.py": ""})
    assert declaration.digest == "20fffaf6999faca86ab0777441d56d1120aeff3ac192c40805711901dfe02140"


IMPORTS = {
    "beside": ("from helper import rule", "rule(a, b)", "own/helper.py", {}),
    "relative": ("from . import helper", "helper.rule(a, b)", "own/helper.py", {}),
    "lazy": ("lazy import helper", "helper.rule(a, b)", "own/helper.py", {}),
    "in a function": (
        "def rule(a, b):\n    import helper\n    return helper.rule(a, b)",
        "rule(a, b)",
        "own/helper.py",
        {},
    ),
    "by name": (
        "import importlib\nhelper = importlib.import_module('helper')",
        "helper.rule(a, b)",
        "own/helper.py",
        {},
    ),
    "on a changed path": (
        "import sys\nsys.path.insert(0, 'far')\nimport helper\nsys.path.pop(0)",
        "helper.rule(a, b)",
        "far/helper.py",
        {},
    ),
    "through others": (
        "import lab.gates",
        "lab.gates.rule(a, b)",
        "own/lab/deep/rules.py",
        {"own/lab/__init__.py": "", "own/lab/gates.py": "from .deep.rules import rule"},
    ),
    "in a cycle": (
        "from first import helper",
        "helper.rule(a, b)",
        "own/helper.py",
        {"own/first.py": "import second, helper", "own/second.py": "import first"},
    ),
}


@pytest.mark.parametrize(("top", "call", "module", "others"), IMPORTS.values(), ids=IMPORTS)
def test_an_edit_to_a_module_is_a_new_version(top, call, module, others):
    old = load({"own/idea.py": gate(top, call), module: XOR} | others)
    new = load({module: AND})
    assert load({module: XOR}) == old != new
    Path(module).unlink()
    assert [LOADED_CLASSES[each]().apply(True, True) for each in (old, new)] == [False, True]


def test_an_optional_module_that_appears_is_a_new_version():
    top = f"try:\n    from helper import rule\nexcept ImportError:\n    exec({XOR!r})"
    old = load({"own/idea.py": gate(top)})
    new = load({"own/helper.py": AND})
    assert [LOADED_CLASSES[each]().apply(True, True) for each in (old, new)] == [False, True]


def test_an_installed_plugin_has_its_siblings_and_no_other_package(monkeypatch):
    write(
        {
            "target/gates/__init__.py": "",
            "target/gates/idea.py": gate("import other, extra\nfrom gates.helper import rule"),
            "target/gates/helper.py": XOR,
            "target/extra.py": "# A sibling.",
            "target/gates-1.dist-info/METADATA": "Name: gates\nVersion: 1\n",
            "target/gates-1.dist-info/RECORD": "gates/idea.py,,\nextra.py,,\n",
            "target/gates-1.dist-info/entry_points.txt": "[gptui.plugins]\ngates = gates.idea\n",
            "target/other.py": "# A stranger.",
            "target/other-1.dist-info/METADATA": "Name: other\nVersion: 1\n",
            "target/other-1.dist-info/RECORD": "other.py,,\n",
        }
    )
    monkeypatch.syspath_prepend("target")
    load_installed_plugins()
    source = LATEST_VERSIONS["gate"].source
    assert [it in source for it in (XOR, "A sibling", "A stranger")] == [True, True, False]


def choose_cases(rule, stage):
    return rule.choose_cases(stage)


def test_compiled_code_follows_an_edit_and_names_the_module_s_line():
    plugin = f"""{HEADER}import helper
@staging("idea")
class Idea(NamedTuple):
    def choose_cases(self, stage):
        return helper.step(stage.cases)
"""

    def result(expression):
        helper = f"{HEADER}@kernel\ndef step(cases):\n    return {expression}\n"
        load({"own/idea.py": plugin, "own/helper.py": helper})
        experiment = small(staging="idea")
        arguments = Batch(experiment, 1, range(0)).state.staging, StageState(0, 4, 8, True, 0)
        with reporting_plugin_errors(experiment.plugins):
            return compiled(choose_cases, *arguments)(*arguments)

    assert [result("cases + 1"), result("cases + 2")] == [5, 6]
    with pytest.raises(InputError, match=r"^helper.py, line 6: .*by zero, in `return 1 //"):
        result("1 // (cases - 4)")
    with pytest.raises(InputError, match=r"^helper.py, line 6: cannot be compiled"):
        result("cases.typo")


@pytest.mark.parametrize(
    ("helper", "message"),
    [
        ("\nrule = (", "helper.py, line 2: SyntaxError"),
        ("\n\n1 / 0", "helper.py, line 3: ZeroDivisionError"),
        ("", "idea.py, line 1: ImportError: cannot import name 'rule' from 'helper'"),
    ],
)
def test_a_module_that_cannot_be_loaded(helper, message):
    with pytest.raises(InputError, match=message):
        load({"own/idea.py": gate(), "own/helper.py": helper})


def test_a_piece_that_is_declared_in_a_module_is_blamed_there():
    load({"own/idea.py": "from helper import Gate", "own/helper.py": gate("", "2")})
    with pytest.raises(RunError, match=r"helper.py, line 10: it must return True or False"):
        finished_session("s", small(functions=["gate"]))


def test_case_errors_are_kept_for_a_module_that_reads_them():
    plugin = f"""{HEADER}from helper import first
@fitness("idea")
class Idea(NamedTuple):
    def rate(self, population, individual, size):
        return first(population)
"""
    for field, kept in (("error", 0), ("case_errors[0]", 8)):
        load({"own/idea.py": plugin, "own/helper.py": f"def first(it): return it.{field}[0]"})
        assert cases_kept(small(fitness="idea")) == kept


@pytest.mark.parametrize("way", ["export", "detach"])
def test_an_experiment_resumes_only_with_the_module_as_it_was(way):
    load({"own/idea.py": gate(), "own/helper.py": XOR + "open('ran', 'w').close()"})
    settings = {"functions": ["gate", "not"]}
    finished_session("whole", small(**settings, runs=45))
    finished_session("s", small(**settings))
    write({"own/helper.py": AND})
    Path("ran").unlink()
    with Session.write("s") as session:
        session.add_runs(["small"], 5)
        options = _plugin_options(session, Path("copies"))
    refused = subprocess.run([*GPTUI, "run", "s", "--plugin=own/idea.py"], capture_output=True)
    assert b"name that version of idea.py" in refused.stderr
    if way == "export":
        Path("own/old.py").write_bytes(subprocess.check_output([*GPTUI, "export", "s", "--plugin"]))
        options = ["--plugin=own/old.py"]
    assert not Path("ran").exists()
    subprocess.run([*GPTUI, "run", "s", *options], check=True)
    with Session.read("s") as resumed, Session.read("whole") as whole:
        assert everything_in(resumed) == everything_in(whole)


def test_a_worker_uses_the_module_that_it_is_sent_and_not_its_own():
    load({"own/idea.py": gate(), "own/helper.py": XOR})
    experiment = small(functions=["gate"], problem="odd-2-parity")
    write({"helper.py": AND})
    work = """import pickle, sys
from sessions.backends.dask_worker import run_request
print(run_request(*pickle.load(sys.stdin.buffer)).runs.outcomes["solved"].sum())"""
    sent = pickle.dumps(
        [request_for(Task(experiment, 1, range(1, 4)), ""), *experiment.attachments]
    )
    assert subprocess.check_output([sys.executable, "-c", work], input=sent) == b"3\n"


def test_an_experiment_stored_without_its_modules_gets_no_more_runs():
    loaded = load({"own/idea.py": gate(), "own/helper.py": XOR})
    stored = Declaration(loaded.facts, gate().encode(), {"file": "idea.py", "line": 10, "help": ""})
    with Session.in_memory() as session:
        session.add([small(functions=["gate"], plugins={"gate": {"version": stored}})])
        with pytest.raises(RunError, match=r"stored without the modules .* under a new name"):
            run(session)
