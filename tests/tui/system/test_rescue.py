"""Leaving a session that cannot be saved in its own file."""

import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from sessions import Session
from tests.helpers import finished_session, small, wait_until
from tests.processes import GPTUI, saved, started
from tests.tui.driving import using
from tests.tui.terminal import launched
from tui.system.paths import recent_sessions, state_file

PATH, COPY = Path("s.gpsession"), Path("s-rescued-1.gpsession")
LEAVING_THE_APPS_SCREEN = b"\x1b[?1049l"


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)


def unfinished_session(runs):
    finished_session("warm", small(runs=1))
    session = Session.write(PATH)
    session.add([small(runs=runs)])
    return session


def limit_file_size(process, size):
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.parametrize("how", ["q", "\x11", signal.SIGTERM], ids=["q", "ctrl+q", "signal"])
def test_quitting_copies_a_removed_session_and_says_where(how):
    finished_session(PATH, small())
    with launched(PATH) as terminal:
        terminal.shows("all 40 runs done")
        PATH.unlink()
        if isinstance(how, str):
            terminal.press(how)
        else:
            terminal.process.send_signal(how)
        terminal.shows(f"All its finished runs are now in {COPY}")
        assert terminal.process.wait() == (0 if isinstance(how, str) else 128 + how)
        assert COPY.name.encode() in terminal.output.rpartition(LEAVING_THE_APPS_SCREEN)[2]
    assert saved(COPY) == 40


def test_a_session_is_rescued_when_the_working_folder_has_gone_with_it():
    Path("work").mkdir()
    finished_session("work" / PATH, small())
    with launched(PATH, cwd="work") as terminal:
        terminal.shows("all 40 runs done")
        shutil.rmtree("work")
        terminal.press("q")
        terminal.shows(f"now in {state_file(COPY.name)}")
    assert saved(state_file(COPY.name)) == 40


async def test_closing_copies_a_removed_session_each_time():
    async with using(Session.write(finished_session(PATH, small()))) as user:
        for path, copy in ((PATH, COPY), (COPY, Path("s-rescued-1-rescued-1.gpsession"))):
            await user.sees("all 40 runs done")
            path.unlink()
            await user.press("w")
            await user.sees("Recent sessions", copy.name, "moved or deleted")
            assert (saved(copy), recent_sessions()) == (40, [copy.resolve()])
            await user.press("1")


async def test_the_copy_has_the_runs_that_did_not_fit_on_the_disk():
    session = unfinished_session(runs=10**6)
    with session.database.transaction() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    async with using(session) as user:
        await user.sees("p resumes")
        await user.press("p")
        await user.sees("the disk is full")
        await user.press("w")
        await user.sees("Recent sessions", COPY.name)
    assert saved(COPY) > saved(PATH)


def test_with_nowhere_to_copy_it_asks_each_time_and_can_try_again():
    finished_session(PATH, small())
    with launched(PATH) as terminal:
        terminal.shows("all 40 runs done")
        limit_file_size(terminal.process, 0)
        PATH.unlink()
        for _ in range(2):
            since = len(terminal.output)
            terminal.press("q")
            terminal.shows("Leave, and lose them", since)
            since = len(terminal.output)
            terminal.press("n")
            terminal.shows("P(10)", since)
        limit_file_size(terminal.process, resource.RLIM_INFINITY)
        terminal.press("q")
        terminal.shows(f"now in {COPY}")
    assert saved(COPY) == 40


def test_leaving_with_no_copy_says_so_and_fails():
    finished_session(PATH, small())
    with launched(PATH) as terminal:
        terminal.shows("all 40 runs done")
        limit_file_size(terminal.process, 0)
        PATH.unlink()
        terminal.press("q")
        terminal.shows("Leave, and lose them")
        terminal.press("y")
        terminal.shows("No copy could be made anywhere")
        assert terminal.process.wait() == 1


def test_a_signal_to_a_command_that_is_stalled_still_copies_its_session():
    unfinished_session(runs=10**6).close()
    with launched("run", PATH, "--workers", "1") as terminal:
        terminal.shows("runs/s")
        with terminal.stalled():
            wait_until(lambda: saved(PATH))
            before = saved(PATH)
            PATH.unlink()
            terminal.process.terminate()
            assert terminal.process.wait(60) == 128 + signal.SIGTERM
    assert saved(COPY) >= before


def test_a_command_copies_a_session_that_is_deleted_while_it_runs():
    unfinished_session(runs=10**6).close()
    with started(*GPTUI, "run", PATH, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: saved(PATH))
        before = saved(PATH)
        PATH.unlink()
        assert f"now in {COPY}" in process.stderr.read()
    assert saved(COPY) >= before
