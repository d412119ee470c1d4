import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from threading import Event

import pytest

from gpengine import InputError
from gpengine.run.batch import Batch
from sessions import Session, run
from sessions.backends.threads import ThreadBackend
from sessions.running.runner import RunError, Runner
from sessions.running.schedule import Schedule
from tests.helpers import everything_in, finished_session, small, wait_until
from tui.progress_text import describe_pace

PATH = Path("study.gpsession")
STUDY = [
    small("direct", problem="even-4-parity", adfs=True, population=500, generations=30, runs=700),
    small("staged", adfs=True, stages=[{"cases": 4, "generations": 5}], runs=400),
]


@pytest.fixture(scope="module")
def uninterrupted():
    with Session.in_memory() as session:
        session.add(STUDY)
        run(session, workers=1)
        return everything_in(session)


def test_two_workers_give_the_runs_of_one(uninterrupted):
    with Session.read(finished_session(PATH, *STUDY, workers=2)) as session:
        assert everything_in(session) == uninterrupted


def test_pausing_and_reopening_change_no_run(uninterrupted):
    with Session.write(PATH) as session, Runner(session, ThreadBackend(1)) as runner:
        session.add(STUDY)
        runner.start()
        wait_until(lambda: runner.progress().saved > 0)
        runner.pause()
        paused = runner.progress()
        assert not paused.running
        assert paused.saved < paused.planned
        runner.start()
    with Session.write(PATH) as session:
        assert sum(stored.saved for stored in session.experiments.values()) >= paused.saved
        run(session)
        assert everything_in(session) == uninterrupted


def test_work_added_while_running_is_taken_on(uninterrupted):
    with Session.in_memory() as session, Runner(session) as runner:
        session.add([STUDY[0].model_copy(update={"runs": 250})])
        runner.start()
        session.add(STUDY)
        runner.start()
        runner.start()
        runner.wait()
        assert everything_in(session) == uninterrupted


def test_progress_has_a_rate_and_a_time_left_and_counts_only_what_is_saved():
    with Session.write(PATH) as session, Runner(session) as runner:
        session.add([small(runs=10**6)])
        runner.start()
        wait_until(lambda: runner.progress().saved > 0)
        progress = runner.progress()
        assert progress.running
        assert 0 < progress.runs_per_second * progress.seconds_left <= 10**6 - progress.saved + 1
        with Session.read(PATH) as reader:
            assert reader.experiments["small"].saved >= progress.saved


def test_runs_that_cannot_be_saved_are_kept_for_another_file(uninterrupted):
    with Session.write(PATH) as session, Runner(session) as runner:
        session.add(STUDY)
        runner.start()
        PATH.rename("moved")
        runner.wait()
        with pytest.raises(InputError, match="cannot be saved: it has been moved or deleted"):
            runner.raise_if_incomplete()
        session.save_as("elsewhere")
        runner.pause()
        assert runner.progress().saved > 0
        runner.start()
        runner.wait()
        runner.raise_if_incomplete()
        assert everything_in(session) == uninterrupted


def test_a_failing_experiment_is_reported_and_the_others_finish(monkeypatch):
    real_run = Batch.run
    monkeypatch.setattr(
        Batch, "run", lambda b: real_run(b) if b.state.budget.last_generation else 1 / 0
    )
    with Session.in_memory() as session:
        session.add([small("broken", generations=0), small("sound")])
        with pytest.raises(RunError, match='"broken" stopped: ZeroDivisionError'):
            run(session)
        assert [session.outcomes(name).runs for name in ("broken", "sound")] == [0, 40]
        assert "ZeroDivisionError" in session.experiments["broken"].failure
        monkeypatch.undo()
        run(session)
        assert (session.experiments["broken"].failure, session.outcomes("broken").runs) == ("", 40)


def test_experiments_advance_together_and_each_run_is_handed_out_once():
    schedule, planned = Schedule(), {"a": 100, "b": 300}
    handed_out = {"a": [], "b": []}
    for name, runs in planned.items():
        schedule.include(small(name, runs=runs), 0, [range(1, runs + 1)])
    while task := schedule.next_task(0.15):
        handed_out[task.experiment.name] += task.runs
        schedule.note_done(task.experiment.name, len(task.runs), 0.03 * len(task.runs))
        assert abs(len(handed_out["a"]) / 100 - len(handed_out["b"]) / 300) <= 0.051
        left = 400 - sum(map(len, handed_out.values()))
        assert schedule.work_left() == (left, pytest.approx(0.03 * left))
    assert handed_out == {name: list(range(1, runs + 1)) for name, runs in planned.items()}


def test_workers_retire_when_a_new_experiment_needs_the_memory(monkeypatch):
    with Session.in_memory() as session, Runner(session, ThreadBackend(3)) as runner:
        session.add([small(runs=10**6)])
        runner.start()
        assert runner.progress().workers == 3
        monkeypatch.setattr("sessions.backends.threads.workers_that_fit", lambda experiment: 1)
        runner.start()
        wait_until(lambda: runner.progress().workers == 1)
        assert runner.progress().saved < 10**6


def test_the_workers_can_be_changed_while_running(uninterrupted):
    with Session.in_memory() as session, Runner(session, ThreadBackend(1)) as runner:
        session.add(STUDY)
        runner.start()
        runner.move_to(ThreadBackend(3))
        assert runner.progress().workers == 3
        runner.wait()
        assert everything_in(session) == uninterrupted


def test_a_batch_that_never_ends_does_not_hold_up_a_pause(monkeypatch, uninterrupted):
    entered, freed, real_run = Event(), Event(), Batch.run
    with Session.in_memory() as session, Runner(session, ThreadBackend(1)) as runner:
        session.add(STUDY)
        monkeypatch.setattr(Batch, "run", lambda it: (real_run(it), entered.set(), freed.wait())[0])
        runner.start()
        entered.wait()
        runner.pause()
        monkeypatch.undo()
        runner.start()
        freed.set()  # Its run has been handed out again, and must not be saved twice.
        runner.wait()
        runner.raise_if_incomplete()
        assert everything_in(session) == uninterrupted


def test_a_full_disk_pauses_the_runs_and_loses_none(uninterrupted):
    with Session.write(PATH) as session, Runner(session) as runner:
        session.add(STUDY)
        with session.database.transaction() as connection:
            connection.execute("PRAGMA max_page_count = 1")
        runner.start()
        runner.wait()
        assert "the disk is full" in runner.progress().save_error
        session.save_as("roomier")
        runner.start()
        runner.wait()
        assert everything_in(session) == uninterrupted


def test_the_default_workers_follow_the_affinity():
    code = "from sessions.backends.threads import ThreadBackend; print(ThreadBackend().workers)"
    one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    assert subprocess.check_output([sys.executable, "-c", code], preexec_fn=one_core) == b"1\n"


def test_there_is_no_rate_while_no_batch_ends(monkeypatch):
    freed, real_run = Event(), Batch.run
    with Session.in_memory() as session, Runner(session, ThreadBackend(1)) as runner:
        session.add([small(runs=10**6)])
        runner.start()
        wait_until(lambda: runner.progress().runs_per_second)
        monkeypatch.setattr("sessions.running.schedule.STALL_SECONDS", 0.5)
        monkeypatch.setattr(Batch, "run", lambda batch: freed.wait() and real_run(batch))
        wait_until(lambda: describe_pace(runner.progress()) == "1 worker")
        freed.set()
        wait_until(lambda: "runs/s" in describe_pace(runner.progress()))


def test_a_slow_reader_delays_saving_and_stops_nothing(monkeypatch, uninterrupted):
    monkeypatch.setattr("sessions.storage.database.BUSY_SECONDS", 0.05)
    with Session.write(PATH) as session, Runner(session) as runner:
        session.add(STUDY)
        with Session.read(PATH) as reader, reader.database.transaction() as connection:
            runner.start()
            connection.execute("SELECT * FROM experiment").fetchall()
            wait_until(lambda: runner.progress().save_error)
        runner.wait()
        runner.raise_if_incomplete()
        assert everything_in(session) == uninterrupted
