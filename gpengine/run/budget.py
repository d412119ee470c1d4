"""The limits that stop a run: generations, evaluations, and generations without improvement."""

from typing import NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.settings.experiment import Experiment

NO_LIMIT = 2**62


@record
class Budget(NamedTuple):
    """An experiment's stopping limits, for compiled code."""

    last_generation: int
    evaluations: int
    patience: int  # Generations with no improvement, after which the run ends early.
    population: int
    # The stages have until this generation to reach the goal, so it is always paid for.
    goal_generation: int

    @classmethod
    def of(cls, experiment: Experiment) -> Budget:
        stages, goal, last = experiment.stages, experiment.problem, experiment.last_generation
        # A ladder with no allocation of its own may take the whole run.
        taken = (
            last if stage.ladder and stage.generations is None else stage.generations_taken(goal)
            for stage in stages
            if not stage.cases
        )
        return cls(
            last_generation=last,
            evaluations=experiment.evaluations or NO_LIMIT,
            patience=experiment.give_up_after or NO_LIMIT,
            population=experiment.population,
            goal_generation=sum(taken),
        )

    @kernel
    def allows_generation(self, generation: int, spent: int) -> bool:
        """Whether this generation is within both the generation and the evaluation limits."""
        return generation <= self.last_generation and spent + self.population <= self.evaluations

    @kernel
    def trial_limit(self, generation: int, unborn: int, is_on_goal: bool) -> int:
        """The cost up to which a plug-in's operator may evaluate trial trees.

        It reserves enough for the `unborn` children of this generation, and for the generations
        that the stages need to reach the goal.
        """
        generations_due = 0 if is_on_goal else max(self.goal_generation - generation, 0)
        return self.evaluations - unborn - generations_due * self.population
