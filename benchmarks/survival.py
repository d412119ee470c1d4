"""What kills cost, how soon a signal is obeyed, and what a batch costs on a cluster."""

import os
import random
import signal
import tempfile
import time
from contextlib import closing

import psutil

from sessions import Session
from sessions.backends.choice import open_backend
from sessions.running.runner import Runner
from tests.helpers import everything_in, finished_session, small, wait_until
from tests.processes import GPTUI, dask_cluster, saved, started
from tests.tui.terminal import launched

KILLS = 100
PARITY = {"problem": "even-5-parity", "population": 500, "generations": 50}


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def work_in(path):
    with Session.read(path) as session:
        session.database.require_sound()
        return session.saved_runs(session.experiments["small"])["cpu_seconds"].sum()


def kills():
    """All the CPU time that a killed process did not save counts as lost, its start-up too."""
    dice, lost = random.Random(1), []
    with Session.write("killed") as session:
        session.add([small(**PARITY, runs=10**6)])
    for _ in range(KILLS):
        before = work_in("killed")
        with started(*GPTUI, "run", "killed", "--workers", 1) as process:
            time.sleep(dice.uniform(0, 3))
            used = cpu_seconds(psutil.Process(process.pid))
        lost.append(used - (work_in("killed") - before))
    with Session.read("killed") as killed:
        runs = len(killed.experiments["small"].runs)
        with Session.read(finished_session("whole", small(**PARITY, runs=runs))) as whole:
            assert everything_in(killed) == everything_in(whole)
    print(f"{KILLS} kills: at most {max(lost):.2f} s lost; all {runs:,} runs are identical.")


def signals():
    for number in (signal.SIGHUP, signal.SIGTERM):
        with launched("killed") as terminal:
            terminal.shows("p resumes")
            terminal.press("p")
            terminal.shows("runs/s")
            start = time.perf_counter()
            terminal.process.send_signal(number)
            terminal.process.wait()
            print(f"{number.name}: the app ends in {time.perf_counter() - start:.2f} s.")


def cluster():
    batches = []
    with dask_cluster(2) as (address, scheduler, _), closing(open_backend(None, address)) as place:
        prepare = place.prepare
        place.prepare = lambda *task: batches.append(1) or prepare(*task)
        with Session.write("cluster") as session, Runner(session, place) as runner:
            session.add([small(**PARITY, runs=10**6)])
            runner.start()
            wait_until(lambda: saved("cluster") > 1500)
            processes = psutil.Process(scheduler.pid), psutil.Process()
            before, first = list(map(cpu_seconds, processes)), len(batches)
            time.sleep(30)
            costs = [cpu_seconds(each) - was for each, was in zip(processes, before, strict=True)]
            count = len(batches) - first
    scheduler_ms, writer_ms = (1000 * cost / count for cost in costs)
    print(
        f"A batch of {place.batch_seconds} s costs the scheduler {scheduler_ms:.1f} ms and the "
        f"writer {writer_ms:.1f} ms, idle work included."
    )


def long_study():
    with Session.write("long") as session:
        session.add([small(runs=10**6)])
    with started(*GPTUI, "run", "long") as process:
        for runs in (100_000, 500_000, 900_000):
            while saved("long") < runs:
                time.sleep(3)
            print(f"After {runs:,} runs: {psutil.Process(process.pid).memory_info().rss >> 20} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_STATE_HOME"] = name
        os.chdir(name)
        finished_session("warm", small())
        for measure in (kills, signals, cluster, long_study):
            measure()
