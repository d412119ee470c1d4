"""What a run may spend before it is stopped."""

from typing import NamedTuple

from gpengine.compiler.kernel import kernel, record
from gpengine.settings.experiment import Experiment

NO_LIMIT = 2**62


@record
class Budget(NamedTuple):
    last_generation: int
    evaluations: int
    patience: int  # Generations with no gain, after which the run is given up.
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
        return generation <= self.last_generation and spent + self.population <= self.evaluations

    @kernel
    def trial_limit(self, generation: int, unborn: int, is_on_goal: bool) -> int:
        """How much may be spent while an operator's trials go on, given the children still due."""
        generations_due = 0 if is_on_goal else max(self.goal_generation - generation, 0)
        return self.evaluations - unborn - generations_due * self.population
