"""The facts about an experiment that are passed to every component."""

from dataclasses import dataclass

from gpengine.problems.primitives import Constants, Primitive
from gpengine.problems.problem import Problem
from gpengine.stages.stage import Main, Stage, Subproblem


@dataclass(frozen=True)
class RunSetup:
    """The problem, stages, primitives and run size that every component may read."""

    problem: Problem
    stages: tuple[Stage, ...]
    functions: tuple[Primitive, ...]
    constants: Constants | None
    population: int
    last_generation: int

    @property
    def simpler_problems(self) -> list[Subproblem]:
        """The simplified problems of all stages. They come before every other kind of stage."""
        goal = self.problem
        return [simpler for stage in self.stages for simpler in stage.simpler_problems(goal)]

    @property
    def selects_parts(self) -> bool:
        """Whether the parts of a partition are joined by `select`, not by an evolved program."""
        return any(stage.main is Main.SELECT for stage in self.stages)
