"""Kills, dropped links, stalls and other writers, with real processes."""

import ctypes
import os
import random
import shlex
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from gpengine import InputError
from sessions import Session, editing, run
from tests.helpers import everything_in, finished_session, small, wait_until
from tests.processes import GPTUI, SSHD, has_writer, saved, ssh_server, started
from tests.tui.driving import using
from tests.tui.terminal import launched

PATH = Path("s.gpsession")
ENDLESS = small(problem="even-5-parity", population=500, runs=10**6)


def waiting(experiment=ENDLESS):
    finished_session("warm", small(runs=1))
    with Session.write(PATH) as session:
        session.add([experiment])


def gains_runs():
    before = saved(PATH)
    wait_until(lambda: saved(PATH) > before)


def test_kills_at_random_moments_change_no_run():
    waiting(slow := small(problem="even-6-parity", population=500, generations=50, runs=2000))
    for delay in random.Random(1).sample(range(500), 3):
        with started(*GPTUI, "run", PATH, "--workers", 1):
            gains_runs()
            time.sleep(delay / 1000)
    with Session.write(PATH) as session, Session.read(finished_session("whole", slow)) as whole:
        run(session)
        assert everything_in(session) == everything_in(whole)


@pytest.mark.skipif(not SSHD, reason="needs OpenSSH's server")
def test_over_ssh_drop_resume_detach_and_follow():
    waiting()
    state = f"XDG_STATE_HOME={os.environ['XDG_STATE_HOME']}"
    app = shlex.join(["env", state, *GPTUI, str(PATH.resolve()), "--workers", "1"])
    with ssh_server() as ssh:
        try:
            with launched(app, program=ssh) as terminal:
                terminal.shows("p resumes")
                terminal.press("p")
                gains_runs()
            wait_until(lambda: not processes_on(PATH))
            with launched(app, program=ssh) as terminal:
                terminal.shows(f"paused at {saved(PATH):,}/")
                terminal.press("d")
                terminal.shows("in the background")
                terminal.press("q")
                assert terminal.process.wait() == 0
            gains_runs()
            with launched(app, program=ssh) as terminal:
                terminal.shows("following at")
                terminal.shows("runs/s")
                terminal.press("p")
                terminal.shows("p resumes")
            wait_until(lambda: not processes_on(PATH))
        finally:
            subprocess.run([*GPTUI, "stop", PATH])


def processes_on(path):
    return [
        each
        for each in psutil.process_iter(["cmdline"])
        if str(path.resolve()) in (each.info["cmdline"] or ())
    ]


@pytest.mark.parametrize("command", [(), ("run",)], ids=["app", "run"])
def test_a_stalled_link_stops_neither_the_runs_nor_a_signal(command):
    waiting()
    with launched(*command, PATH, "--workers", "1") as terminal:
        if not command:
            terminal.shows("p resumes")
            terminal.press("p")
        terminal.shows("runs/s")
        with terminal.stalled():
            for _ in range(3):
                gains_runs()
            terminal.process.terminate()
            assert terminal.process.wait(60) == 128 + signal.SIGTERM


def test_termination_restores_the_terminal():
    waiting()
    with launched(PATH) as terminal:
        terminal.shows("p resumes")
        terminal.process.terminate()
        terminal.shows("\x1b[?1049l")


async def test_a_follower_sees_edits_and_takes_over():
    waiting()
    with started(*GPTUI, "run", PATH, "--workers", 1, stderr=subprocess.PIPE) as other:
        gains_runs()
        with pytest.raises(InputError, match="open in another gptui"):
            Session.write(PATH)
        async with using(session := Session.open(PATH)) as user:
            await user.sees("following at", "runs/s")
            await user.press("1", "N", "x", "enter")
            await user.sees("Press d to take it over")
            await user.press("d")
            await user.sees("1 worker")
            assert (other.wait(), b"another gptui" in other.stderr.read()) == (1, True)
            await user.press("W", "2", "enter")
            await user.sees("2 workers")
            with Session.open(PATH) as third:
                third.claim(by_asking=True)
                third.edit(editing.rename, "small", "renamed")
                await user.sees("following at", "renamed")
                assert session.experiments["renamed"].saved == third.experiments["renamed"].saved


def test_a_writer_that_gets_round_the_lock_is_noticed():
    with Session.write(PATH) as first:
        Path(f".{PATH}.lock").unlink()
        with Session.write(PATH) as second:
            first.add([small("a")])
            with pytest.raises(InputError, match="another program has changed it"):
                second.add([small("b")])


def without_privilege():
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions)


def test_a_read_only_session_opens_for_viewing():
    Path("shelf").mkdir()
    waiting()
    path = PATH.rename("shelf" / PATH)
    Path("shelf").chmod(0o555)
    with launched(path, preexec_fn=without_privilege) as terminal:
        terminal.shows("P(10)")
        terminal.press("p")
        terminal.shows("read-only")
        terminal.press("s")
        terminal.shows("Runs are saved to it")
        terminal.press("\x05\x15copy\r")
        terminal.shows("copy.gpsession")
        assert has_writer("copy.gpsession")
    assert list(Path("shelf").iterdir()) == [path]
    Path("shelf").chmod(0o755)


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_a_damaged_session_is_never_written_to(damage):
    whole = finished_session(PATH, small(runs=500)).read_bytes()
    broken = whole[:-512] if damage == "cut" else whole[:-16384] + b"\xff" * 16384
    PATH.write_bytes(broken)
    with pytest.raises(InputError, match="damaged"), Session.write(PATH) as session:
        session.add([small("more")])
    assert PATH.read_bytes() == broken
