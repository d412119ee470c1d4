"""The least and the most that a run can cost. Confidence intervals need these bounds."""

from math import log2
from typing import NamedTuple

from gpengine.settings.experiment import Experiment
from gpengine.stages.stage import Pick


class CostRange(NamedTuple):
    """Bounds on the cost of one run, in one unit of cost."""

    least: float
    greatest: float


def individuals_range(experiment: Experiment) -> CostRange:
    """The range of a run's cost in individuals processed."""
    return CostRange(
        experiment.population, (experiment.last_generation + 1) * experiment.population
    )


def goal_only_range(experiment: Experiment) -> CostRange:
    """The range of a run's cost in individuals, without the early stages."""
    if experiment.setup.selects_parts:
        return CostRange(1, 1)
    return individuals_range(experiment)


def adjusted_range(experiment: Experiment) -> CostRange:
    """The range of a run's cost when each scoring is weighted by its share of the cases.

    The costliest run hands over every stage as soon as it starts, and then fails.
    """
    goal, scorings = experiment.problem, experiment.last_generation + 1
    least, extra = 1.0, 0.0
    for stage in experiment.stages:
        share = (stage.cases or 0) / goal.cases
        if stage.checks_goal:
            least = min(least, share)
            if stage.generations is not None:
                extra += 1  # In the generation that it hands over.
        if stage.pick is Pick.REDRAWN:
            extra += share * scorings  # Every individual might pass, and be checked.
        elif stage.pick is Pick.AUTOMATIC:
            extra += 2 + log2(goal.cases) / experiment.population  # Doublings, and their checks.
        else:
            extra += share
    for simpler in experiment.setup.simpler_problems:
        # It has more cases than the goal only if the goal is cut short.
        extra += max(simpler.problem.cases / goal.cases - 1, 0) * scorings
    return CostRange(least * experiment.population, (scorings + extra) * experiment.population)
