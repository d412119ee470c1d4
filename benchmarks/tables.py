"""How long opening, analysing, exporting and importing take, on sessions of three shapes."""

import os
import tempfile
import time
from functools import partial
from pathlib import Path

from gpengine import Experiment
from gpengine.stats import Analysis
from sessions import Aims, Session, compare, import_results, merge, plan
from sessions.exports.generations import write_generations
from sessions.exports.ioh_log import ioh_files
from sessions.exports.runs import write_runs
from sessions.reports.comparison import comparison_document
from sessions.reports.measures import measures_document
from sessions.reports.reliability import resampling_document
from sessions.reports.summary import report_document
from sessions.reports.sweep import sweep_document
from sessions.running.runner import Runner
from tests.helpers import finished_session
from tests.processes import GPTUI, peak_megabytes
from tui.views.compare import forest_page
from tui.views.live import live_page
from tui.views.page import ViewOptions, ViewState

# A small population keeps the runs quick. It does not make the statistics any cheaper.
SHARED = {"problem": "even-3-parity", "population": 40}
BASELINE, MEMBER = "direct", "staged[generations=1,cases=2]"
ANALYSIS = Analysis()
SHAPES = [(177, 500), (177, 5_000), (3, 100_000)]


def experiments(runs=500):
    yield Experiment(name=BASELINE, runs=runs, **SHARED)
    for generations in range(1, 45):
        for cases in range(2, 6):
            name = f"staged[generations={generations},cases={cases}]"
            stage = {"cases": cases, "generations": generations}
            yield Experiment(name=name, baseline=BASELINE, stages=[stage], runs=runs, **SHARED)


def page(view, session):
    with Runner(session) as runner:
        made = view(ViewState(session, runner.progress(), ViewOptions()))
    return [made.cells(row) for row in range(made.rows)]


def export(write, file, experiments):
    with Path(file).open("w") as stream:
        write(experiments, stream)


def first(session):
    return [session.experiments[BASELINE]]


JOBS = {
    "Opening": lambda it: Session.read(it.path).close(),
    "The report": lambda it: report_document(it.experiments, ANALYSIS),
    "The live table": partial(page, live_page),
    "The forest plot": partial(page, forest_page),
    "Every measure of one experiment": lambda it: measures_document(it, BASELINE, ANALYSIS),
    "Every measure of a pair": lambda it: comparison_document(compare(it, BASELINE, MEMBER)),
    "The sweep, pooled": lambda it: sweep_document(
        it.experiments, "staged", "effort_ratio", ANALYSIS
    ),
    "A plan for a pair": lambda it: plan(it, [BASELINE, MEMBER], Aims()),
    "The reliability study": lambda it: resampling_document(first(it)[0], ANALYSIS),
    "Exporting all runs": lambda it: export(write_runs, "runs.csv", it.experiments.values()),
    "Importing them": lambda it: import_results(Session.in_memory(), ["runs.csv"]),
    "Exporting one experiment's generations": lambda it: export(
        partial(write_generations, it), "generations.csv", first(it)
    ),
    "Importing those": lambda it: import_results(
        Session.in_memory(), ["generations.csv"], population=40
    ),
    "Its log for IOHanalyzer": lambda it: list(ioh_files(it, first(it))),
    "Merging into a new session": lambda it: merge(Session.in_memory(), it),
}


def measure(path):
    start = time.perf_counter()
    peak = peak_megabytes(*GPTUI, "report", path)
    yield f"{time.perf_counter() - start:.2f}"
    yield f"{peak} MB"
    for job in JOBS.values():
        with Session.read(path) as session:  # Afresh, so that nothing is cached.
            start = time.perf_counter()
            job(session)
            yield f"{time.perf_counter() - start:.2f}"


def main():
    paths = (finished_session(f"{n}x{runs}", *list(experiments(runs))[:n]) for n, runs in SHAPES)
    columns = [list(measure(path)) for path in paths]
    print(f"| Seconds | {' | '.join(f'{n} × {runs:,}' for n, runs in SHAPES)} |\n|---|--:|--:|--:|")
    for row in zip(
        ["`gptui report`, from its start", "Its peak memory", *JOBS], *columns, strict=True
    ):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
