"""Experiments as data, problems, evolution and statistics. No files and no screen."""

from gpengine.errors import InputError
from gpengine.experiment import Experiment
from gpengine.goal import Problem
from gpengine.stage import Stage

__all__ = ["Experiment", "InputError", "Problem", "Stage"]
