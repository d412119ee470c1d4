"""The session file, study files, the runner, results and exports."""

lazy from sessions.analysis.comparison import compare
lazy from sessions.analysis.confirmation import confirm
lazy from sessions.analysis.plan import Aims, plan
lazy from sessions.analysis.race import Race
lazy from sessions.analysis.sweep_analysis import analyse_sweep
lazy from sessions.importing.entering import import_results
lazy from sessions.merging import merge
lazy from sessions.plugins import load_plugin
lazy from sessions.reading.problems import read_problem
lazy from sessions.running.runner import run
lazy from sessions.session import Session
lazy from sessions.study import load_study
lazy from sessions.verification import verify

__all__ = [
    "Aims",
    "Race",
    "Session",
    "analyse_sweep",
    "compare",
    "confirm",
    "import_results",
    "load_plugin",
    "load_study",
    "merge",
    "plan",
    "read_problem",
    "run",
    "verify",
]
