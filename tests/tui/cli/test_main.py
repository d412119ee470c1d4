import json
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gpengine import InputError
from gpengine.stats import computational_effort
from sessions import Session
from tests.helpers import everything_in, finished_session, small, wait_until
from tui.cli.main import commands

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
        "success_effort_ratio",
        0,
        1,
    )

    rows = [line.split(",") for line in gptui("export", "s.gpsession", "--runs").stdout.split()]
    assert len(rows) == 121
    assert sum(int(row[2]) for row in rows if row[0] == "staged") == staged["successes"]


def test_interrupted_runs_resume_to_the_same_results():
    Path("study.toml").write_text(STUDY.format(runs=1_000_000))  # More than it could finish.
    arguments = ["run", "cut", "--study", "study.toml", "--workers", "1"]
    for number in (signal.SIGINT, signal.SIGKILL, signal.SIGHUP):
        before = saved_runs("cut")
        with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as process:
            wait_until(lambda before=before: saved_runs("cut") > before)
            process.send_signal(number)
            if number != signal.SIGKILL:
                assert f"stopped with {saved_runs_at_exit(process):,} of" in process.stderr.read()
                assert process.returncode == 128 + number
    with Session.read("cut") as cut:
        runs = min(len(each.runs) for each in cut.experiments.values())
        Path("study.toml").write_text(STUDY.format(runs=runs))
        assert gptui("run", "whole", "--study", "study.toml").returncode == 0
        with Session.read("whole") as whole:
            assert everything_in(cut, runs) == everything_in(whole)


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
        (["reprot", "s"], 'the first word must be a command, not "reprot"'),
        (["report", "s", "--confidence", "95"], "confidence: must be at most 0.999999"),
        (["decide", "s", "small", " small"], "cannot be compared with itself"),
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


def json_of(*arguments):
    result = CliRunner().invoke(commands, [*arguments, "--format", "json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_analyses_from_the_command_line():
    members = [small(f"t[tournament={n}]", tournament=n, baseline="a") for n in (2, 7)]
    finished_session("s", small("a"), *members)
    with Session.read("s") as session:
        chosen = computational_effort(session.outcomes("a"), method="beta", z=0.9, confidence=0.8)
    options = ["--method", "beta", "--z", "0.9", "--confidence", "0.8"]
    assert json_of("report", "s", *options)["experiments"][0]["effort"]["low"] == chosen.low
    assert (
        json_of("measures", "s", "a", *options)["effort_by_method"]["beta"]["high"] == chosen.high
    )
    assert json_of("sweep", "s", "t")["apparent_best"] == "t[tournament=7]"
    assert json_of("plan", "s", "a", "--precision", "1.1")["aims"][0]["more"] > 0
    assert len(json_of("reliability", "--curve", "0.1,0.3")["sizes"]) == 5
    decided = json_of("decide", "s", "a", "t[tournament=2]")
    assert (decided["verdict"], "at least" in decided["one_sided"]) == ("worse", True)
    assert json_of("confirm", "s", "t", "--runs", "25")["candidate"]["runs"] == 25
    quoted = ["--runs", "50", "--population", "9", "--generation", "4"]
    ratio = json_of("calc", *quoted, "--successes", "25", "--successes", "25")["effort_ratio"]
    assert ratio["low"] < ratio["estimate"] == 1 < ratio["high"]


def test_output_that_cannot_be_written_gets_a_message():
    finished_session("s", small())
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*COMMAND, "report", "s"], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)


def test_version_and_completion(monkeypatch):
    assert gptui("--version").stdout == f"gptui {version('gptui')}\n"
    assert "No such option" not in gptui("--show-completion").stderr
    monkeypatch.setenv("_GPTUI_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "gptui ver")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert sorted(gptui().stdout.split()) == ["verdicts", "verify"]
