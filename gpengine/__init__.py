"""The genetic-programming engine: experiment settings, problems, evolution and statistics.

Storage is in `sessions`, and the user interface is in `tui`.
"""

from gpengine.errors import InputError
lazy from gpengine.problems.problem import Problem
lazy from gpengine.settings.experiment import Experiment
lazy from gpengine.stages.stage import Stage

__all__ = ["Experiment", "InputError", "Problem", "Stage"]
