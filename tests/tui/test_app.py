from pathlib import Path

import pytest
from textual.events import Paste

from gpengine import Experiment, Problem, Stage
from gpengine.stats import computational_effort, effort_ratio, success_proportion
from sessions import Session
from sessions.formats import numbers as figures
from sessions.readers.problems.problem_file import ProblemFile
from sessions.studies.built_in import BUILT_IN
from tests.helpers import finished_session, small
from tests.sessions.made_up import session_with
from tests.tui.driving import using


async def test_the_whole_job_by_keyboard():
    async with using() as user:
        await user.press("n")
        await user.sees("New session")
        await user.press(*"parity", "enter")
        await user.sees("New experiment")
        await user.fill(name="direct", problem="even-5-parity", adfs="4, 4", runs="500")
        await user.press("enter")
        await user.sees("1 experiment,")
        await user.press("2", "n")
        await user.sees("New experiment")
        await user.fill(name="staged", stages="first 16 for 20")
        await user.press("enter")
        await user.sees("staged", "runs/s", "left", "P(50)", "of 500")
        await user.sees("all 1,000 runs done")
        await user.sees_the_whole_page()
        live = user.screen
        await user.press("3")
        await user.sees("Verdict", "staged", "●")
        await user.sees_the_whole_page()
        compared = user.screen
        user.send("q")
        await user.until(lambda: user.app.return_code is not None)
    assert user.app.return_code == 0

    with Session.read("parity.gpsession") as session:
        direct, staged = session.outcomes("direct"), session.outcomes("staged")
        assert session.experiments["staged"].settings.adfs == (4, 4)
        assert session.experiments["staged"].settings.stages == (Stage(cases=16, generations=20),)
    assert (direct.runs, staged.runs) == (500, 500)
    assert figures.span(success_proportion(staged, 25), figures.percent) in live
    assert figures.span(computational_effort(staged), figures.amount) in live
    assert figures.with_limits(effort_ratio(direct, staged), figures.ratio) in compared

    async with using() as user:
        await user.sees("Recent sessions 1 parity.gpsession")
        await user.press("enter")
        await user.sees("all 1,000 runs done", "P(50)")
        await user.sees_the_whole_page()
        assert user.screen.splitlines()[1:12] == live.splitlines()[1:12]
        await user.press("3")
        await user.sees("Verdict")
        await user.sees_the_whole_page()
        assert user.screen.splitlines()[1:-1] == compared.splitlines()[1:-1]


async def test_quick_start_pause_reopen_and_resume():
    Path("quick-start.gpsession").write_text("somebody else's")
    async with using() as user:
        await user.press("s")
        await user.sees("quick-start-2.gpsession", "runs/s", "p Pause")
        await user.press("p")
        await user.sees("paused at", "p Resume")
        paused = user.line_with("paused at")
        await user.press("w")
        await user.sees("Recent sessions")
        await user.press("1")
        await user.sees("paused at")
        assert user.line_with("paused at") == paused
        await user.press("p")
        await user.sees("runs/s")


async def test_add_runs_and_save_as():
    async with using(
        Session.write(finished_session("s.gpsession", small("a"), small("b")))
    ) as user:
        await user.sees("all 80 runs done")
        await user.press("down", "a")
        await user.sees("Runs to add to b.")
        await user.press(*"many", "enter")
        await user.sees('"many" is not a whole number')
        await user.press("ctrl+u", "5", "enter")
        await user.sees("all 85 runs done")
        await user.press("s")
        await user.sees("Save as", "s-2.gpsession")
        await user.press("s", "enter")
        await user.sees("s.gpsession already exists")
        await user.press("ctrl+u", *"copy", "enter")
        await user.sees("gptui copy.gpsession")
        await user.press("A")
        await user.sees("each of the 2 shown")
        await user.press(*"1,000", "enter")
        await user.sees("all 2,085 runs done")
    with Session.read("s.gpsession") as original:
        assert [original.outcomes(name).runs for name in "ab"] == [40, 45]


@pytest.mark.parametrize(
    ("fields", "label", "message"),
    [
        ({"name": "a"}, "Name", "is taken"),
        ({"problem": "even-30-parity"}, "Problem", "takes 2 to 20 inputs"),
        ({"first_cases": "99"}, "Goal cases", "has only 8 cases"),
        ({"adfs": "[/b]"}, "ADFs", "must be a whole number"),
        ({"stages": "4"}, "Stages", "generations: is required"),
        ({"stages": "4 for 11"}, "Stages", "stages take 11"),
        ({"evaluations": "5"}, "Evaluations", "at least the population"),
        ({"functions": "and, sin"}, "Functions", "has no function"),
        ({"baseline": "z"}, "Baseline", 'no experiment "z"'),
        ({"seed": "-1"}, "Seed", "must be at least 0"),
    ],
    ids=str,
)
async def test_a_fault_stands_beside_its_field(fields, label, message):
    async with using(session_with(("a", 1, 2, {}))) as user:
        await user.sees("P(10)")
        await user.press("n")
        await user.sees("New experiment")
        await user.fill(**fields)
        await user.press("enter")
        await user.sees(message, f"{label} {next(iter(fields.values()))}")  # Once it has scrolled.
        assert user.line_with(message).startswith(f" {label} ")
        assert list(user.app.session_screen.session.experiments) == ["a"]


async def test_the_form_shows_only_the_fields_that_apply():
    def shown():
        return {field.id for field in user.app.screen.focus_chain}

    async with using(session_with(("a", 1, 2, {}))) as user:
        await user.sees("P(10)")
        await user.press("n")
        await user.sees("New experiment")
        assert shown() & {"steps", "first_cases", "tournament", "target"} == {
            "first_cases",
            "tournament",
        }
        await user.fill(problem="santa-fe-ant", selection="proportionate")
        await user.press("down")
        assert shown() & {"steps", "first_cases", "tournament", "target"} == {"steps"}


async def test_choosing_baseline_measure_cost_and_generations():
    session = session_with(("a", 100, 500, {}), ("[/b]", 250, 500, {"baseline": "a"}))
    async with using(session) as user:
        await user.sees("[/b]")
        await user.press("P")
        await user.sees("Generations")
        await user.press(*"4 5", "enter")
        await user.sees("P(4) P(5) E", "0% 50.0%")
        await user.press("3")
        await user.sees("[/b] needs 2.94x less success effort than a", "better")
        await user.press("c")
        await user.sees("less adjusted success effort")
        await user.press("m")
        await user.sees("needs 3.11x less adjusted effort")
        await user.press("m")
        await user.sees("[/b] succeeds 2.50x more often than a")
        await user.press("b")
        await user.sees("own baseline")
        await user.press("down", "down", "enter")
        await user.sees("a succeeds 2.50x less often than [/b]", "worse")
        await user.press("m")
        await user.sees("a ends with more error than [/b]")
        await user.press("question_mark")
        await user.sees("Koza's computational effort", "may still be.")


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_no_figure_is_cut_off(size):
    name = "staged[generations=5,cases={}]".format
    entries = [(name(n), n * n, 1000, {"runs": 1000 + n % 2}) for n in range(30)]
    async with using(session_with(*entries), size) as user:
        for key, heading in (("1", "Runs"), ("2", "P(10)"), ("3", "Verdict")):
            await user.press(key)
            await user.sees(heading, "2]", "q Quit")
            assert not any("…" in line[24:] for line in user.screen.splitlines())


async def test_opening_something_else_says_so_and_leaves_it_alone():
    Path("notes.gpsession").write_text("my notes")
    async with using() as user:
        await user.press("o")
        await user.sees("notes.gpsession")
        await user.press("tab", *"notes.gpsession", "enter")
        await user.sees("is not a gptui session", "quick-start")
    assert Path("notes.gpsession").read_text() == "my notes"


async def test_a_failed_save_is_shown_and_save_as_recovers():
    async with using(session_with(("a", 0, 0, {"runs": 30}), path="s.gpsession")) as user:
        await user.sees("paused at 0/30")
        Path("s.gpsession").unlink()
        await user.press("p")
        await user.sees("NOT SAVED", "moved or deleted")
        await user.press("s")
        await user.sees("Save as")
        await user.press(*"rescued", "enter")
        await user.sees("rescued.gpsession", "saved all 30 runs done")


async def test_a_name_that_is_too_long_is_refused_in_its_prompt():
    async with using() as user:
        await user.press("n")
        user.app.post_message(Paste("x" * 260))
        await user.press("enter")
        await user.sees("New session", "File name too long")


async def test_keys_that_arrive_in_one_burst_are_taken_in_order():
    async with using() as user:
        await user.press(
            *("n", "enter", "enter", "p", "n", *"quick w"),
            *["down"] * 5,
            *("3", "0", "1", "backspace", "0", "down", "1", "2", "backspace", "down", "4", "0"),
            *("enter", "j", "a", "1", "9", "backspace", "0", "enter"),
        )
        await user.sees("2 experiments")
        settings = user.app.session_screen.session.experiments["quick w"].settings
        assert (settings.runs, settings.population, settings.generations) == (310, 1, 40)


@pytest.mark.parametrize(
    "settings",
    [
        {
            "problem": {"name": "quartic", "first_cases": 10},
            "functions": ["+", "-", "pdiv"],
            "constants": [-2.5, 1e-3],
            "stages": [{"cases": 3, "skip": 2, "generations": 2, "saturation": 0.07}],
            "adfs": True,
            "nested_adfs": False,
            "search": "steady-state",
            "parsimony": 1e-7,
            "max_size": 5000,
        },
        {
            "problem": {"name": "santa-fe-ant", "steps": 100},
            "selection": "over-selection",
            "elitism": 2,
            "give_up_after": 4,
            "crossover": 0.4,
            **dict.fromkeys(["subtree_mutation", "point_mutation", "shrink_mutation"], 0.2),
        },
    ],
    ids=["regression", "ant"],
)
async def test_a_copy_goes_through_the_form_unchanged(settings):
    async with using(session_with(("a", 1, 2, settings))) as user:
        await user.sees("P(10)")
        await user.press("n")
        await user.sees("New experiment")
        fields = {field.id for field in user.app.screen.query("Input")}
        of_plugins = {"plugins", "variation", "variation_chance", "fitness", "staging"}
        settings = {*Experiment.model_fields, *Problem.model_fields, *ProblemFile.model_fields}
        assert fields == settings - of_plugins - {
            "exact_seed",
            "data",
            "imported",
            "file",
            "provenance",
            "error_scale",
            "membership",
        } | {"seed"}
        await user.press("enter")
        await user.sees("all 4 runs done")
        original, copy = (
            each.settings for each in user.app.session_screen.session.experiments.values()
        )
        assert copy == original.model_copy(update={"name": "variant", "baseline": "a"})


async def test_a_built_in_study_runs_on_one_key():
    async with using() as user:
        await user.sees(*BUILT_IN)
        await user.press(user.line_with("figure-8-3").split()[0])
        await user.sees("figure-8-3.gpsession", "all 500 runs done")


async def test_the_analyses_by_keyboard():
    members = [small(f"s[tournament={n}]", tournament=n, baseline="a") for n in (3, 7, 15)]
    async with using(Session.write(finished_session("s", small("a"), *members))) as user:
        await user.sees("all 160 runs done")
        await user.press("enter")
        await user.sees("Measures of a", "Mean generation", "wilson (Walker)")
        await user.press("end")
        await user.sees("keeps its last values")
        await user.press("escape", "t")
        await user.sees("a is not a member of a sweep")
        await user.press("o")
        await user.fill(confidence="95")
        await user.sees("must be at most 0.999999")
        await user.fill(confidence="0.9", method="wilson")
        await user.press("enter")
        await user.sees("90% intervals; E's limits by wilson")
        await user.press("3", "enter")
        await user.sees("s[tournament=3] against a", "Effort saved")
        await user.press("escape", "L", "enter")
        await user.sees("Success-effort ratio within 1.2x", "Detect a ratio of 1.5")
        await user.press("escape", "t")
        await user.sees("Trend in tournament", "s (pooled)")
        await user.press("escape", "u")
        await user.fill(margin="1.1", cap="2000")
        await user.press("enter")
        await user.sees("more success effort than a", "runs added after a result", "runs done")
        await user.press("f")
        await user.sees("Its baseline a (fresh)", "runs done")
        await user.press("v")
        await user.fill(curve="0 0.1 0.05")
        await user.sees("never falling")
        await user.fill(curve="0 0.1 0.2")
        await user.press("enter")
        await user.sees("True E is 31.0k", "20 replicates")


async def test_the_calculator_from_the_start_screen():
    async with using() as user:
        await user.press("i")
        await user.sees("Intervals for a paper's figures")
        await user.fill(runs="500", population="500", generation="4", effort="2,870")
        await user.sees("E is 2,870 (2,500–3,400), by Walker's published 95% interval")
        await user.fill(second_successes="600")
        await user.sees("cannot be more than the 500 runs")
        await user.fill(second_successes="250")
        await user.press("enter")
        await user.sees("The effort ratio is 0.17", "491/500", "can be too narrow")
