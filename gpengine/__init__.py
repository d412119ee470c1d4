"""Experiments as data, problems, evolution and statistics. No files and no screen."""

from gpengine.errors import InputError
lazy from gpengine.experiment import Experiment
lazy from gpengine.goal import Problem
lazy from gpengine.stage import Stage

__all__ = ["Experiment", "InputError", "Problem", "Stage"]
