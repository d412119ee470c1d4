"""Users' own problems, plug-ins and results, by keyboard."""

from pathlib import Path

from sessions import Session
from tests.helpers import finished_session, small
from tests.sessions.readers.test_problems import HALF_ADDER
from tests.sessions.test_importing import DEAP
from tests.sessions.test_plugins import GATE
from tests.tui.driving import using


async def test_a_plugin_is_swept_on_a_file_that_the_session_then_keeps():
    Path("Adder.csv").write_text(HALF_ADDER)
    Path("gate.py").write_text(GATE)
    async with using(session := Session.write(finished_session("s", small()))) as user:
        await user.sees("all 40 runs done")
        await user.press("U", *"gate.py", "enter")
        await user.sees("Loaded gate@")
        await user.press("n")
        await user.fill(problem="Adder.csv")
        await user.sees("a truth table of sum, carry from a, b")
        await user.fill(functions="gate, and", **{"plugins--gate--inverts": "no|yes"})
        await user.press("enter")
        await user.sees("all 120 runs done")
        Path("Adder.csv").unlink()
        await user.press("G", "n")
        await user.sees("Adder@")
        await user.press("enter")
        await user.sees("all 160 runs done")
    *_, swept, copy = (each.settings for each in session.experiments.values())
    assert swept.name == "variant[inverts=yes]"
    assert (copy.problem, copy.plugins) == (swept.problem, swept.plugins)


async def test_the_import_form_asks_for_what_the_file_cannot_tell():
    Path("log.txt").write_text(DEAP)
    async with using(Session.write(finished_session("s", small())), size=(150, 30)) as user:
        await user.sees("all 40 runs done")
        await user.press("I", *"log.txt")
        await user.sees("say what counts as solved")
        await user.fill(solved="<=0")
        await user.sees("the file does not say it")
        await user.fill(population="30")
        await user.sees("Read 1 run of log, 1 solved")
        await user.press("enter")
        await user.sees("all 41 runs done")
        await user.press("1")
        await user.sees("the problem of log, imported, solved at <=0")
        await user.press("4")
        await user.sees("Run 1 of log was solved in generation 2, with error 0.")
