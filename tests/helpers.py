import time

from gpengine import Experiment
from gpengine.records import OUTCOME
from sessions import Session, run


def small(name="small", **settings):
    """An experiment whose runs take well under a millisecond, and sometimes succeed."""
    defaults = {"problem": "even-3-parity", "population": 100, "generations": 10, "runs": 40}
    return Experiment(name=name, **defaults | settings)


def finished_session(path, *experiments, workers=None):
    with Session.write(path) as session:
        session.add(experiments)
        run(session, workers)
    return path


def everything_in(session, runs=None, fields=OUTCOME.names):
    """Every run's outcome, history and program, apart from the CPU time that it took."""
    contents = {}
    for name, stored in session.experiments.items():
        fields = [field for field in fields if field != "cpu_seconds"]
        details = (session.details(name, number) for number in stored.runs["run"][:runs])
        contents[name] = (
            repr(stored.runs[:runs][fields].tolist()),  # As text, so that one NaN equals another.
            [(each.history.tolist(), each.program) for each in details],
        )
    return contents


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
