"""Experiments as data, problems, evolution and statistics. No files and no screen."""

from gpengine.errors import InputError
lazy from gpengine.problems.problem import Problem
lazy from gpengine.settings.experiment import Experiment
lazy from gpengine.stages.stage import Stage

__all__ = ["Experiment", "InputError", "Problem", "Stage"]
