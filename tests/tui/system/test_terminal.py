import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from sessions import Session
from tests.helpers import small
from tests.sessions.made_up import session_with
from tests.tui import terminal as real

launched = partial(real.launched, "--workers", "1")


def test_the_first_screen_imports_nothing_slow():
    slow = "{'numba', 'numpy', 'scipy', 'pydantic'}"
    check = f"import sys, tui.cli.main, tui.app; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_the_first_launch_compiles_in_the_background_and_the_second_does_not(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "cache")

    def cache():
        return {path: path.stat().st_mtime_ns for path in Path("cache").rglob("*.nb?")}

    with launched() as terminal:
        terminal.shows("compiling the engine")
        terminal.press("q")
        assert (terminal.process.wait(), cache()) == (0, {})

    with launched() as terminal:
        terminal.shows("compiling the engine")
        terminal.press("s")
        terminal.shows("P(50)")
        assert not cache()
        terminal.shows("runs/s")
    compiled = cache()

    with launched() as terminal:
        terminal.shows("quick-start")
        terminal.press("s")
        terminal.shows("runs/s")
        assert b"compiling" not in terminal.output
    assert cache() == compiled != {}


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_saves_and_ends_the_app(number):
    with Session.write("s.gpsession") as session:
        session.add([small(runs=10**6)])
    with launched("s.gpsession") as terminal:
        terminal.shows("p resumes")
        terminal.press("p")
        terminal.shows("runs/s")
        terminal.process.send_signal(number)
        assert terminal.process.wait() == 128 + number
    with Session.write("s.gpsession") as session:
        assert session.outcomes("small").runs > 0


@pytest.mark.parametrize(
    ("settings", "forbidden"),
    [({"NO_COLOR": "1"}, rb"\[[\d;]*\b3[1-6]m"), ({"TERM": "linux"}, rb"[34]8;[25];")],
    ids=["no colour", "16 colours"],
)
def test_the_chosen_row_and_the_verdict_need_no_colour(settings, forbidden, monkeypatch):
    monkeypatch.delenv("COLORTERM", raising=False)
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    session_with(("a", 10, 100, {}), ("b", 90, 100, {}), path="s.gpsession").close()
    with launched("s.gpsession") as terminal:
        terminal.shows("▌")
        terminal.press("3")
        terminal.shows("better")
        assert not re.search(forbidden, terminal.output)
