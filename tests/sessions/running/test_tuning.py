import json
from pathlib import Path

import pytest

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Session, Tuning, load_study, run, survivors, tune
from sessions.backends.threads import ThreadBackend
from sessions.reports.tuning import tuning_document
from sessions.running.runner import Runner
from tests.helpers import wait_until
from tests.tui.cli.commands import SESSION, gptui

STUDY = """
[[experiment]]
name = "t"
population = 100
generations = 10
runs = 5000
{problem}
[experiment.sweep]
{sweep}
"""
BEST = "t[tournament=7,crossover=0.9]"


def write_study(
    problem='problem = "even-3-parity"', sweep="tournament = [1, 2, 7]\ncrossover = [0.1, 0.9]"
):
    Path("study.toml").write_text(STUDY.format(problem=problem, sweep=sweep))
    return "study.toml"


def planned(path=SESSION, **parts):
    session = Session.write(path)
    session.add(load_study(write_study(**parts)).experiments)
    return session


def summary(session):
    return tuning_document(session.experiments, "t").data


def test_the_beaten_get_no_more_runs_and_the_winner_is_confirmed_on_fresh_seeds():
    data = json.loads(gptui("tune", "t", "--study", write_study(), "--format", "json"))
    winner, *losers = data["members"]
    assert (data["survivors"], data["ending"]) == ([BEST], "one left")
    assert all(it["reason"].startswith("Beaten by") for it in losers)
    assert min(it["runs"] for it in losers) < winner["runs"] < 1000
    assert data["confirmation"]["verdict"] == "better"
    with Session.read(SESSION) as session:
        assert all(stored.finished for stored in session.experiments.values())
        old, fresh = (session.experiments[name] for name in (BEST, f"{BEST} (fresh)"))
        assert len(fresh.runs) >= 100
        assert old.runs["individuals"][:50].tolist() != fresh.runs["individuals"][:50].tolist()
    assert json.loads(gptui("tune", "t", "--format", "json")) == data


def test_a_race_that_is_stopped_and_resumed_ends_as_one_that_was_not():
    with planned("whole.gpsession") as whole:
        tune(whole, "t")
        run(whole, 2)
    with planned() as session:
        tune(session, "t")
    for least in (100, 320):
        with Session.write(SESSION) as session, Runner(session, ThreadBackend(1)) as runner:
            runner.start()
            wait_until(lambda n=least: summary(session)["runs"] >= n)
    with Session.write(SESSION) as session:
        run(session)
    assert summary(session) == summary(whole)


def test_equal_members_stop_at_the_cap_and_go_on_under_a_higher_one():
    with planned(sweep="max_depth = [30, 31]") as session:
        for cap in (60, 90):
            tune(session, "t", Tuning(cap=cap))
            run(session)
            assert (summary(session)["ending"], summary(session)["runs"]) == ("cap", 2 * cap)
        tune(session, "t", Tuning(analysis=Analysis(margin=3)))
        run(session)
        assert (summary(session)["ending"], len(survivors(session, "t"))) == (
            "within the margin",
            2,
        )


def test_where_nothing_is_solved_the_race_is_on_error():
    with planned(problem='problem = "even-6-parity"', sweep="tournament = [1, 7]") as session:
        tune(session, "t")
        run(session)
        assert survivors(session, "t") == ["t[tournament=7]"]
        assert "lower final error" in summary(session)["members"][1]["reason"]


def test_a_configuration_is_raced_on_all_its_problems_at_once():
    problems = 'problems = ["even-3-parity", "majority-5"]'
    with planned(problem=problems, sweep="tournament = [1, 7]") as session:
        tune(session, "t")
        run(session)
        assert [it["name"] for it in summary(session)["members"]] == [
            "t[tournament=7]",
            "t[tournament=1]",
        ]
        assert len(survivors(session, "t")) == 2
        assert summary(session)["confirmation"]["verdict"] == "better"


def test_a_sweep_over_problems_alone_has_nothing_to_tune():
    with (
        planned(problem='problems = "parity"', sweep="") as session,
        pytest.raises(InputError, match="differ in more than their problem"),
    ):
        tune(session, "t")
