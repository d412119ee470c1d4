"""Experiments as data, problems, evolution and statistics. No files and no screen."""

from gpengine.errors import InputError
from gpengine.experiment import Experiment, Problem, Stage

__all__ = ["Experiment", "InputError", "Problem", "Stage"]
