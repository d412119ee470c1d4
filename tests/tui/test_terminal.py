"""The real command, on a pseudo-terminal."""

import os
import pty
import signal
import subprocess
import sys
import termios
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from sessions import Session
from tests.helpers import small, wait_until


class Terminal:
    def __init__(self, process, keyboard):
        self.process, self.keyboard, self.output = process, keyboard, b""
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        with suppress(OSError):
            while chunk := os.read(self.keyboard, 65536):
                self.output += chunk

    def shows(self, text):
        wait_until(lambda: text.encode() in self.output)

    def press(self, keys):
        os.write(self.keyboard, keys.encode())


@contextmanager
def launched(*arguments):
    keyboard, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 80))
    command = [sys.executable, "-m", "tui", *arguments, "--workers", "1"]
    with subprocess.Popen(command, stdin=device, stdout=device, stderr=device) as process:
        os.close(device)
        try:
            yield Terminal(process, keyboard)
        finally:
            process.kill()
    os.close(keyboard)


def test_the_first_screen_imports_nothing_slow():
    slow = "{'numba', 'numpy', 'scipy', 'pydantic'}"
    check = f"import sys, tui.cli, tui.app; print({slow} & set(sys.modules))"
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
        terminal.shows("Quick start")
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
