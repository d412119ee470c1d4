"""Finds stages that do not suit the goal, each other or the length of a run."""

from collections.abc import Iterator, Sequence

from gpengine import limits
from gpengine.problems.built_in import find_problem
from gpengine.problems.problem import Problem
from gpengine.schema.settings import Fault
from gpengine.stages.stage import Main, Pick, Stage


def stage_conflicts(
    stages: Sequence[Stage], goal: Problem, last_generation: int, gives_up: bool
) -> Iterator[Fault]:
    """Yield the faults in a list of stages. `gives_up` says that early termination is on."""
    taken, previous = 0, None
    for position, stage in enumerate(stages):
        for key, message in _conflicts_in_stage(stage, previous, goal):
            yield Fault(f"stages.{position}.{key}", message)
        taken, previous = taken + stage.generations_taken(goal), stage
        if taken > last_generation:
            message = f"stages take {taken} generations; a run has {last_generation}"
            fresh = not all(earlier.cases for earlier in stages[: position + 1])
            reason = " (a fresh population takes one)" if fresh else ""
            yield Fault(f"stages.{position}.generations", message + reason)
    if gives_up and previous:
        if previous.main is Main.SELECT:
            yield Fault("give_up_after", "with select, nothing evolves after the parts")
        if previous.pick is Pick.REDRAWN and previous.generations is None:
            yield Fault("give_up_after", "a gain cannot be told on cases that are redrawn")


def _conflicts_in_stage(stage: Stage, previous: Stage | None, goal: Problem) -> Iterator[Fault]:
    kind = stage.kind
    if not goal.definition.has_cases:
        yield Fault(kind, "the ant has one walk, so no subsets of cases and no smaller problem")
    if not stage.cases and not goal.definition.can_freeze:
        yield Fault(kind, "only Boolean problems have stages that freeze a function")
    if (stage.parts or (stage.cases or 0) + stage.skip) > goal.cases:
        yield Fault(kind, f"the goal has only {goal.cases} cases")
    if stage.ladder and not stage.simpler_problems(goal):
        yield Fault(kind, f"a goal of {goal.cases} cases is too small for a ladder")
    if previous and (previous.ladder or stage.ladder):
        yield Fault(kind, "a ladder chooses all the stages itself")
    if previous and (previous.generations is None or previous.main is Main.SELECT):
        yield Fault(kind, "is never reached: the stage before it ends the run")
    if previous and not previous.problem and not stage.cases:
        yield Fault(kind, "is out of order: simplified problems, then one partition, then subsets")
    if stage.problem:
        yield from _simplified_problem_conflicts(
            stage.problem, previous.problem if previous else None, goal
        )


def _simplified_problem_conflicts(
    name: str, previous: str | None, goal: Problem
) -> Iterator[Fault]:
    simpler, harder = find_problem(name), goal.definition
    if simpler.family != harder.family:
        yield Fault("problem", f"must be of the goal's family, which is {harder.family}")
    if len(simpler.inputs) >= len(harder.inputs):
        yield Fault("problem", f"must have fewer inputs than {goal.name}")
    if previous and len(simpler.inputs) <= len(find_problem(previous).inputs):
        yield Fault("problem", f"must have more inputs than {previous}, which comes before it")
    if len(simpler.inputs) > limits.ARGUMENTS:
        yield Fault("problem", f"a frozen function takes at most {limits.ARGUMENTS} inputs")
