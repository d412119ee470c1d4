from typing import NamedTuple

import numpy as np

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.population import Population
from gpengine.experiment import Experiment
from gpengine.records import Records


@record
class CaseSubsets(NamedTuple):
    """Early stages on the first cases of the goal. Direct evolution is the goal alone."""

    cases: Records
    deadlines: Records

    @classmethod
    def of(cls, experiment: Experiment) -> "CaseSubsets":
        stages = experiment.stages
        return cls(
            cases=np.array([*(stage.cases for stage in stages), experiment.problem.cases]),
            # Summing the allocations passes unused generations on to the next stage.
            deadlines=np.cumsum([stage.generations for stage in stages], dtype=np.int64),
        )

    @kernel
    def is_goal(self, stage: int) -> bool:
        return stage == len(self.deadlines)

    @kernel
    def stage_cases(self, stage: int) -> int:
        return self.cases[stage]

    @kernel
    def hands_over(self, stage: int, generation: int, population: Population) -> bool:
        return generation >= self.deadlines[stage] or population.any_passed()
