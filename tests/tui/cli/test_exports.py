"""From a session to a paper, on the command line."""

import csv
import json
from io import StringIO
from pathlib import Path
from typing import get_args

import pytest

from gpengine.stats import success_effort
from sessions import Session, compare
from sessions.plots import PLOTS
from tests.helpers import finished_session, small
from tests.sessions.test_session import alter_outcomes
from tests.tui.cli.commands import SESSION, gptui
from tui.cli.exports import Kind


@pytest.fixture(autouse=True)
def session(own_folders):
    simplified = [{"problem": "even-2-parity", "generations": 3}]
    finished_session(
        SESSION,
        small("=1+1"),
        small("試験", stages=simplified, baseline="=1+1"),
        small("odd", problem="odd-3-parity"),
        *(small(f"t[tournament={n}]", tournament=n, baseline="=1+1") for n in (2, 4)),
    )
    with Session.read(SESSION) as opened:
        yield opened


def test_every_plot_has_its_command():
    assert set(get_args(Kind)) == set(PLOTS)
    assert "P(j)" in gptui("plot", "performance", "試験")
    assert "is of one experiment" in gptui("plot", "performance", status=2)


def test_a_figure_replaces_a_file_only_by_force_and_a_session_never():
    Path("mine.pdf").write_text("mine")
    assert "--force replaces it" in gptui("plot", "sweep", "t", "-o", "mine.pdf", status=2)
    assert Path("mine.pdf").read_text() == "mine"
    assert "The sweep t" in gptui("plot", "sweep", "t", "-o", "mine.pdf", "--force")
    assert Path("mine.pdf").read_bytes().startswith(b"%PDF")
    Path("link.pdf").symlink_to(SESSION)
    assert "is a session" in gptui("plot", "sweep", "t", "-o", "link.pdf", "--force", status=2)
    assert "must end in one of" in gptui("plot", "sweep", "t", "-o", "mine.doc", status=2)
    assert "cannot be written" in gptui("plot", "sweep", "t", "-o", "no/such.svg", status=2)
    assert not list(Path().glob(".gptui-*"))


def test_the_tables_agree_with_single_comparisons(session):
    for command, count in (("verdicts", 3), ("pairs", 20)):
        rows = json.loads(gptui(command, "--format", "json"))["comparisons"]
        assert len(rows) == count
        for row in rows:
            verdict = compare(session, row["baseline"], row["candidate"]).verdict
            assert (row["verdict"], row["guarded"]["low"]) == (verdict.finding, verdict.guarded.low)


def test_problems_by_variants(session):
    text = gptui("problems", "--measure", "efficiency_ratio", "--format", "csv")
    cells = {(row["variant"], row["problem"]): row for row in csv.DictReader(StringIO(text))}
    cell = cells["tournament 7", "odd-3-parity"]
    assert float(cell["estimate"]) == session.outcomes("odd").successes / 40
    assert cells["tournament 2", "even-3-parity"]["experiment"] == "t[tournament=2]"


def test_captions_name_the_method_that_pairs_really_use_and_goals_that_differ():
    text = gptui("verdicts", "odd", "--baseline", "=1+1", "--method", "wilson")
    assert "wilson" not in text
    assert "The goals differ in 1 comparison." in text


def test_diff_shows_only_what_differs():
    assert json.loads(gptui("diff", "odd", "t[tournament=2]", "--format", "json"))[
        "experiments"
    ] == [
        {"name": "odd", "problem": "odd-3-parity", "tournament": "7"},
        {"name": "t[tournament=2]", "problem": "even-3-parity", "tournament": "2"},
    ]


def test_generations_as_csv(session):
    rows = list(csv.DictReader(StringIO(gptui("export", "=1+1", "--generations"))))
    runs, history = session.experiments["=1+1"].runs, session.details("=1+1", 1).history
    assert (len(rows), {row["experiment"] for row in rows}) == (
        (runs["generation"] + 1).sum(),
        {"'=1+1"},
    )
    assert sum(int(row["success"]) for row in rows) == runs["solved"].sum()
    assert [float(row["mean_fitness"]) for row in rows[: len(history)]] == list(
        history["mean_fitness"]
    )


def test_the_ioh_log_gives_the_same_expected_running_time(session):
    gptui("export", "試験", "--ioh", "log")
    [path] = Path("log").rglob("*.json")
    index = json.loads(path.read_text())
    [scenario] = index["scenarios"]
    blocks = (path.parent / scenario["path"]).read_text().split("evaluations raw_y\n")[1:]
    runs = [[tuple(map(float, line.split())) for line in each.splitlines()] for each in blocks]
    assert (index["algorithm"]["name"], {run[0][0] for run in runs}) == ("試験", {1})
    running_time = sum(run[-1][0] for run in runs) / sum(run[-1][1] == 0 for run in runs)
    assert running_time == pytest.approx(success_effort(session.outcomes("試験")).estimate)
    assert "already exists" in gptui("export", "--ioh", "log", status=2)


def test_the_methods_follow_the_settings_and_the_statistics():
    text = " ".join(gptui("methods", "t", "--cost", "adjusted", "--confidence", "0.9").split())
    for clause in (
        'In "=1+1" (40 independent runs), the problem was even-3-parity',
        "the population was 100, the last generation was 10",
        'In the sweep "t" (2 experiments of 40 independent runs each), the tournament size was',
        "2 or 4",
        "weighted by its share of the goal's cases",
        "All intervals are 90%",
        "families of 3 comparisons",
    ):
        assert clause in text
    assert "試験" not in text
    assert "mutation" not in text


def test_a_replay_notices_a_run_that_was_altered():
    assert "even-2-parity, as a tree" in gptui("show", "試験", "3", "--replay")
    alter_outcomes(SESSION, "試験", "best_size", 1)
    assert "does NOT replay: it gives another outcome" in gptui(
        "show", "試験", "3", "--replay", status=1
    )
    assert "no finished run 41" in gptui("show", "試験", "41", status=2)
