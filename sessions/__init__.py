"""The session file, study files, the runner and exports."""

from sessions.comparison import compare
from sessions.runner import run
from sessions.session import Session
from sessions.study import load_study

__all__ = ["Session", "compare", "load_study", "run"]
