"""The session file, study files, the runner, results and exports."""

from sessions.comparison import compare
from sessions.confirmation import confirm
from sessions.plan import Aims, plan
from sessions.pooling import analyse_sweep
from sessions.race import Race
from sessions.runner import run
from sessions.session import Session
from sessions.study import load_study

__all__ = [
    "Aims",
    "Race",
    "Session",
    "analyse_sweep",
    "compare",
    "confirm",
    "load_study",
    "plan",
    "run",
]
