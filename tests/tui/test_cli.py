import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gpengine import InputError
from sessions import Session
from tests.helpers import everything_in, finished_session, small, wait_until

COMMAND = [sys.executable, "-m", "tui"]
STUDY = """
[defaults]
problem = "even-4-parity"
adfs = true
generations = 20
runs = {runs}

[[experiment]]
name = "direct"

[[experiment]]
name = "staged"
baseline = "direct"
stages = [{{ cases = 8, generations = 5 }}]
"""


def gptui(*arguments):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)


def saved_runs(path):
    try:
        with Session.read(path) as session:
            return sum(stored.saved for stored in session.experiments.values())
    except InputError:
        return 0


def test_run_report_compare_and_export(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    Path("study.toml").write_text(STUDY.format(runs=60))
    first, again = (gptui("run", "s.gpsession", "--study", "study.toml") for _ in range(2))
    assert (first.returncode, again.returncode) == (0, 0)
    assert first.stdout == again.stdout == gptui("report", "s.gpsession").stdout

    plain, adjusted = (
        json.loads(gptui("report", "s.gpsession", "--format", "json", "--cost", cost).stdout)
        for cost in ("individuals", "adjusted")
    )
    direct, staged = plain["experiments"]
    assert adjusted["experiments"][0] == direct
    assert adjusted["experiments"][1]["effort"]["estimate"] < staged["effort"]["estimate"]

    result = json.loads(gptui("compare", "s.gpsession", "direct", "staged", "--format=json").stdout)
    expected = direct["effort"]["estimate"] / staged["effort"]["estimate"]
    assert result["effort_ratio"]["estimate"] == pytest.approx(expected)
    assert (result["measure"], result["provisional"], result["family_size"]) == (
        "effort_ratio",
        0,
        1,
    )

    rows = [line.split(",") for line in gptui("export", "s.gpsession", "--runs").stdout.split()]
    assert len(rows) == 121
    assert sum(int(row[2]) for row in rows if row[0] == "staged") == staged["successes"]


def test_interrupted_runs_resume_to_the_same_results():
    Path("study.toml").write_text(STUDY.format(runs=800))
    arguments = ["run", "cut", "--study", "study.toml", "--workers", "1"]
    for number in (signal.SIGINT, signal.SIGKILL, signal.SIGHUP):
        before = saved_runs("cut")
        with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as process:
            wait_until(lambda before=before: saved_runs("cut") > before)
            process.send_signal(number)
            if number != signal.SIGKILL:
                assert f"stopped with {saved_runs_at_exit(process):,} of" in process.stderr.read()
                assert process.returncode == 128 + number
    assert saved_runs("cut") < 1600
    assert gptui("run", "cut").returncode == 0
    assert gptui("run", "whole", "--study", "study.toml").returncode == 0
    with Session.read("cut") as cut, Session.read("whole") as whole:
        assert everything_in(cut) == everything_in(whole)


def saved_runs_at_exit(process):
    process.wait()
    return saved_runs("cut")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "new", "--study", "typo.toml"], 'unknown key "rnus"; did you mean "runs"?'),
        (["run", "new", "--study", "orphan.toml"], 'baseline: there is no experiment "direct"'),
        (["run", "new"], "new does not exist"),
        (["run", "typo.toml", "--study", "quick-start"], "typo.toml is not a gptui session"),
        (["report", "typo.toml"], "typo.toml is not a gptui session"),
        (["typo.toml"], "typo.toml is not a gptui session"),
        (["reprot"], '"reprot" is not a command or a file'),
        (["new.gpsession"], "the app needs a terminal"),
        (["compare", "s", "small", "big"], 'there is no experiment "big"'),
        (["export", "s"], "--runs"),
    ],
    ids=str,
)
def test_bad_input_gets_one_message_and_changes_nothing(arguments, message):
    finished_session("s", small())
    Path("typo.toml").write_text(STUDY.format(runs=1).replace("runs", "rnus"))
    Path("orphan.toml").write_text(STUDY.format(runs=1).replace('name = "direct"', 'name = "d"'))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = gptui(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
