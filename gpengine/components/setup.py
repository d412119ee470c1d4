from dataclasses import dataclass

from gpengine.problems.primitives import Constants, Primitive
from gpengine.problems.problem import Problem
from gpengine.stages.stage import Main, Stage, Subproblem


@dataclass(frozen=True)
class RunSetup:
    """What every component may know of an experiment, besides its own settings."""

    problem: Problem
    stages: tuple[Stage, ...]
    functions: tuple[Primitive, ...]
    constants: Constants | None
    population: int
    last_generation: int

    @property
    def simpler_problems(self) -> list[Subproblem]:
        """They come before all other stages."""
        return [each for stage in self.stages for each in stage.simpler_problems(self.problem)]

    @property
    def selects_parts(self) -> bool:
        return any(stage.main is Main.SELECT for stage in self.stages)
