"""How soon the real app answers, and how much it sends, on a pseudo-terminal.

The session has 177 finished experiments of 500 runs. For the running figures it also gets the 177
of `incremental-parity`, which keep every core at work.
"""

import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.tables import experiments
from gpengine import Experiment
from sessions import Session, load_study, run
from tests.helpers import finished_session, small
from tests.processes import saved
from tests.tui.terminal import launched

SIZES = [(80, 24), (200, 50)]
# The keys that lead to each pane, from the one before.
PANES = {
    "Experiments": "1",
    "Live": "2",
    "Forest": "3",
    "Runs": "4",
    "Performance": "5",
    "Fitness": "ll",
}
PRESSES = 60
WATCH_SECONDS = 5


def opening(path):
    start = time.perf_counter()
    with launched(path) as terminal:
        terminal.shows(" 1/177 ")
        return time.perf_counter() - start


def bytes_a_second(terminal):
    before = len(terminal.output)
    time.sleep(WATCH_SECONDS)
    return (len(terminal.output) - before) / WATCH_SECONDS


def answer_times(terminal):
    """Each key moves down a row, and the screen answers with that row's number."""
    terminal.press("g")
    time.sleep(1)
    for row in range(2, PRESSES + 2):
        since, start = len(terminal.output), time.perf_counter()
        terminal.press("j")
        terminal.shows(f" {row}/", since)
        yield 1000 * (time.perf_counter() - start)
        time.sleep(0.05)


def while_running(path, size):
    with launched(path, size=size) as terminal:
        terminal.shows("p resumes")
        terminal.press("p")
        terminal.shows("runs/s")
        for pane, keys in PANES.items():
            terminal.press(keys)
            times = list(answer_times(terminal))
            terminal.press("G")  # The last rows are those that are changing.
            time.sleep(1)
            median, slow = np.percentile(times, [50, 95])
            sent = bytes_a_second(terminal) / 1000
            print(
                f"| {size[0]}x{size[1]} | {pane} | {median:.0f} | {slow:.0f} | {sent:.1f} |",
                flush=True,
            )
            terminal.press("g")


def first_results():
    start = time.perf_counter()
    with launched() as terminal:
        terminal.shows("Built-in studies")
        screen = time.perf_counter() - start
        terminal.press("s")
        terminal.shows("runs/s")
        return screen, time.perf_counter() - start


def app_against_command(folder):
    """They take turns on one endless experiment, with every core."""
    finished_session(path := folder / "endless.gpsession", small(runs=1))
    with Session.write(path) as session:
        session.add([Experiment(name="endless", problem="even-5-parity", runs=10**6)])
    runs = {(): 0, ("run",): 0}
    for command in [*runs] * 4:
        with launched(*command, path) as terminal:
            if not command:
                terminal.shows("p resumes")
                terminal.press("p")
            terminal.shows("runs/s")
            before = saved(path)
            time.sleep(WATCH_SECONDS)
            runs[command] += saved(path) - before
    return runs[()] / runs[("run",)]


def main(folder):
    os.environ |= {"XDG_STATE_HOME": str(folder), "COLORTERM": "truecolor"}
    os.chdir(folder)
    path = folder / "large.gpsession"
    with Session.write(path) as session:
        session.add(experiments())
        run(session)
    screen, results = np.median([first_results() for _ in range(5)], axis=0)
    print(f"The first screen shows in {screen:.2f} s, and the first results in {results:.2f} s.")
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "cold")):
        print(f"With a cold cache the first results come in {first_results()[1]:.0f} s.")
    print(f"The app does {app_against_command(folder):.0%} as many runs as the command.")
    print(f"Opens in {np.median([opening(path) for _ in range(5)]):.2f} s, the median of five.")
    with launched(path) as terminal:
        time.sleep(WATCH_SECONDS)
        print(f"Idle, it sends {bytes_a_second(terminal):.0f} bytes a second.\n")
    with Session.write(path) as session:
        session.add(load_study("incremental-parity").experiments)
    print("| Size | Pane | Median ms | 95th percentile | kB/s |\n|---|---|--:|--:|--:|")
    for size in SIZES:
        while_running(path, size)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
