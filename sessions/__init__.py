"""The session file, study files, the runner, results and exports."""

from sessions.analysis.comparison import compare
from sessions.analysis.confirmation import confirm
from sessions.analysis.plan import Aims, plan
from sessions.analysis.pooling import analyse_sweep
from sessions.analysis.race import Race
from sessions.importing.entering import import_results
from sessions.merging import merge
from sessions.plugins import load_plugin
from sessions.reading.problems import read_problem
from sessions.running.runner import run
from sessions.session import Session
from sessions.study import load_study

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
]
