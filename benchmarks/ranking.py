"""The time to import, rank and scroll a study of 20 methods, 100 problems and 30 runs."""

import asyncio
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from sessions import Session, rank
from tests.processes import GPTUI
from tests.tui.driving import using

METHODS, PROBLEMS, RUNS = 20, 100, 30


def write_results(path):
    random = np.random.default_rng(1)
    logs = random.normal(size=(METHODS, PROBLEMS, 1)) / 3 + 3 * random.normal(size=(PROBLEMS, 1))
    logs = (
        logs
        + np.arange(METHODS)[:, None, None] / 30
        + random.normal(size=(*logs.shape[:2], RUNS)) / 3
    )
    rows = (f"m{m},p{p},{run},{np.exp(log):.6g}\n" for (m, p, run), log in np.ndenumerate(logs))
    path.write_text("method,problem,seed,rmse\n" + "".join(rows))


def seconds_for(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def command(*words):
    return seconds_for(lambda: subprocess.check_output([*GPTUI, *words]))


async def in_the_app(path):
    """Seconds until the view shows, and for each of many keys."""

    async def press(key):
        start = time.perf_counter()
        await user.press(key)
        await user.app.session_screen.dashboard.drawn()
        return time.perf_counter() - start

    async with using(Session.read(path)) as user:
        await user.sees("Medians over runs")
        while user.app._warm_up.is_alive():
            await asyncio.sleep(0.1)
        return await press("6"), [await press(key) for key in "jjjl" * 25]


def main():
    with TemporaryDirectory() as folder:
        results, path = Path(folder, "results.csv"), Path(folder, "study.gpsession")
        write_results(results)
        print(f"gptui import: {command('import', path, results, '--error', 'rmse'):.2f} s")
        times = [command("rank", path, "--format", "json") for _ in range(3)]
        print(f"gptui rank: {median(times):.2f} s")
        with Session.read(path) as session:
            print(f"rank(), in Python: {seconds_for(lambda: rank(session)):.2f} s")
        first, keys = asyncio.run(in_the_app(path))
        print(f"The view: {first:.2f} s, and then a median of {1000 * median(keys):.0f} ms a key")


if __name__ == "__main__":
    main()
