"""How long the tables and analyses take on a session of 177 experiments of 500 runs."""

import tempfile
import time
from functools import partial
from pathlib import Path

from gpengine import Experiment
from gpengine.stats import Analysis
from sessions import Aims, Session, plan, run
from sessions.exports.measures import measures_document
from sessions.exports.reliability import resampling_document
from sessions.exports.report import report_document
from sessions.exports.sweep import sweep_document
from sessions.runner import Runner
from tui.views.compare import forest_page
from tui.views.live import live_page
from tui.views.page import Choices, Scene

# A small population keeps the runs quick. It does not make the statistics any cheaper.
SHARED = {"problem": "even-3-parity", "population": 40, "runs": 500}
BASELINE, MEMBER = "direct", "staged[generations=9,cases=4]"
ANALYSIS = Analysis()


def experiments():
    yield Experiment(name=BASELINE, **SHARED)
    for generations in range(1, 45):
        for cases in range(2, 6):
            name = f"staged[generations={generations},cases={cases}]"
            stage = {"cases": cases, "generations": generations}
            yield Experiment(name=name, baseline=BASELINE, stages=[stage], **SHARED)


def page(view, session):
    made = view(Scene(session, Runner(session).progress(), Choices()))
    return [made.cells(row) for row in range(made.rows)]


JOBS = {
    "The report": lambda it: report_document(it.experiments, ANALYSIS),
    "The live table": partial(page, live_page),
    "The forest plot, with 176 verdicts": partial(page, forest_page),
    "Every measure of one experiment": lambda it: measures_document(it, BASELINE, ANALYSIS),
    "The sweep, pooled": lambda it: sweep_document(
        it.experiments, "staged", "effort_ratio", ANALYSIS
    ),
    "A plan for a pair": lambda it: plan(it, [BASELINE, MEMBER], Aims()),
    "The reliability study": lambda it: resampling_document(it.experiments[BASELINE], ANALYSIS),
}


def timed(label, job):
    start = time.perf_counter()
    result = job()
    print(f"| {label} | {time.perf_counter() - start:.2f} |")
    return result


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.gpsession"
        with Session.write(path) as session:
            session.add(experiments())
            run(session)
        print("\n| Job | Seconds |\n|---|--:|")
        timed("Opening the session", partial(Session.read, path)).close()
        for label, job in JOBS.items():
            with Session.read(path) as session:  # Afresh, so that nothing is cached.
                timed(label, partial(job, session))


if __name__ == "__main__":
    main()
