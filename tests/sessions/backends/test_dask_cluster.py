import subprocess
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from gpengine import InputError
from sessions import Session, editing, run
from sessions.backends.base import Task
from sessions.backends.choice import open_backend
from sessions.backends.dask_worker import request_for, run_request
from sessions.running.runner import RunError, Runner
from tests.helpers import everything_in, finished_session, small, wait_until
from tests.processes import GPTUI, dask_cluster, free_port
from tests.sessions.readers.test_problems import HALF_ADDER, read
from tests.sessions.test_plugins import GATE, load
from tui.progress_text import describe_pace


def test_a_cluster_gives_the_local_runs_though_a_worker_dies_and_says_when_it_is_lost():
    load(GATE)
    study = [
        small("long", problem="even-5-parity", population=500, generations=50, runs=1500),
        small("own", problem=read(HALF_ADDER), functions=["gate", "and"], runs=400),
    ]
    with Session.read(finished_session("local", *study)) as local:
        expected = everything_in(local)
    Path("idea.py").unlink()
    Path("data.csv").unlink()
    with dask_cluster(2) as (address, scheduler, workers), Session.in_memory() as session:
        session.add(study)
        with Runner(session, place := open_backend(None, address)) as runner:
            wait_until(lambda: place.workers == 2)
            assert all(it.status != "LISTEN" for it in psutil.Process().net_connections())
            runner.start()
            wait_until(lambda: session.experiments["long"].saved > 5)
            workers[0].kill()
            assert not session.experiments["long"].finished
            runner.wait()
            runner.raise_if_incomplete()
            assert everything_in(session) == expected

            session.add([small("endless", problem="multiplexer-20", generations=10**5, runs=1)])
            survivor = psutil.Process(workers[1].pid)
            before = survivor.cpu_times().user
            runner.start()
            wait_until(lambda: survivor.cpu_times().user > before + 0.5)
            runner.pause()
            session.edit(editing.delete, "endless")
            session.add_runs(["own"], 1)
            runner.start()
            wait_until(lambda: session.experiments["own"].finished)

            session.add_runs(["long"], 10**5)
            runner.start()
            scheduler.kill()
            runner.wait()
            with pytest.raises(RunError, match=r"scheduler at .* has been lost"):
                runner.raise_if_incomplete()
        place.close()


def test_a_stalled_cluster_shows_no_rate_and_no_time_left(monkeypatch):
    monkeypatch.setattr("sessions.backends.dask_cluster.SILENT_SECONDS", 3)
    with (
        dask_cluster(1) as (address, scheduler, [worker]),
        Session.in_memory() as session,
        closing(open_backend(None, address)) as place,
        Runner(session, place) as runner,
    ):

        def is_stalled():
            now = runner.progress()
            shown = now.runs_per_second, now.seconds_left, describe_pace(now)
            return shown == (None, None, "waiting for workers")

        session.add([small(runs=10**6)])
        runner.start()
        wait_until(lambda: runner.progress().runs_per_second)
        for process in (worker, scheduler):
            psutil.Process(process.pid).suspend()
            try:
                wait_until(is_stalled)
            finally:
                psutil.Process(process.pid).resume()
            wait_until(lambda: runner.progress().runs_per_second)
        worker.kill()
        wait_until(is_stalled)


def test_an_unreachable_scheduler_leaves_no_session(monkeypatch):
    monkeypatch.setattr("sessions.backends.dask_cluster.CONNECT_SECONDS", 0.2)
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        run(Session.in_memory(), scheduler=f"tcp://127.0.0.1:{free_port()}")
    command = [*GPTUI, "run", "s", "--study", "quick-start", "--scheduler", ""]
    assert (subprocess.run(command).returncode, Path("s").exists()) == (2, False)


def test_a_worker_refuses_what_it_would_run_differently():
    boolean, real = (
        request_for(Task(small(problem=it), 1, range(1, 2)), "crew")
        for it in ("even-3-parity", "quartic")
    )
    with pytest.raises(InputError, match=r"has gptui .*, not gptui 0"):
        run_request(boolean._replace(software="gptui 0"))
    with pytest.raises(InputError, match="another maths library"):
        run_request(real._replace(maths="other"))
    assert len(run_request(boolean._replace(maths="other")).runs.outcomes) == 1
