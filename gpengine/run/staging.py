"""Moves a run from stage to stage, and detects when it is solved."""

import numpy as np

from gpengine.compiler.kernel import kernel
from gpengine.kernels.span import Span
from gpengine.run.ranking import keep_as_best
from gpengine.run.state import RunState
from gpengine.stages.automatic import StageState
from gpengine.stages.table import CHECK, CHECK_AND_GROW, FREEZE, HAND_OVER, SOLUTION


@kernel
def enter_phase(state: RunState, stage: int) -> None:
    """Start a stage that begins with a new random population."""
    progress, population = state.progress[0], state.population
    population.phase[0] = state.phases[state.stages[stage].phase]
    # Old genomes would keep nodes alive, or name nodes that have gone.
    population.genomes.fill(0)
    state.search.offspring.genomes.fill(0)
    state.scoring.evaluator.forget_values()
    state.scoring.cases.set_whole(population.phase[0].cases)
    progress.is_random, progress.has_best, progress.must_freeze = True, False, False
    enter_stage(state, stage)


@kernel
def enter_stage(state: RunState, stage: int) -> None:
    """Start a stage with the present population."""
    state.progress[0].stage = stage
    take_cases(state, state.stages[stage].cases)


@kernel
def take_cases(state: RunState, count: int) -> None:
    """Choose `count` cases in the current stage's way, and reset the record of improvement."""
    progress = state.progress[0]
    stage = state.stages[progress.stage]
    if stage.at_random:
        state.scoring.cases.take_at_random(count, state.scoring.goal_cases, state.random)
    else:
        state.scoring.cases.take_range(stage.first_case, count)
    progress.least_error, progress.last_gain = np.inf, progress.generation


@kernel
def review_stage(state: RunState, cohort: Span) -> bool:
    """Act on a cohort's scores. True if the cases change, so that all must be scored again."""
    progress, population = state.progress[0], state.population
    stage = state.stages[progress.stage]
    someone_passed = population.count_passed(cohort) > 0
    is_due = progress.generation >= stage.deadline and generation_is_complete(state)
    if stage.on_passing == FREEZE:
        progress.must_freeze = someone_passed or is_due
        return False
    if someone_passed and stage.on_passing == HAND_OVER:
        progress.last_gain = progress.generation  # Waiting for saturation is no stall.
        is_due |= population.count_passed(population.everyone()) >= stage.passes_needed
    elif someone_passed:
        _look_for_solution(state, cohort)
        if progress.solved:
            return False
    if is_due:
        enter_stage(state, progress.stage + 1)
        return True
    if stage.on_passing == CHECK_AND_GROW and (someone_passed or generation_is_complete(state)):
        return _follow_rule(state, someone_passed)
    return False


@kernel
def _follow_rule(state: RunState, someone_passed: bool) -> bool:
    """Let the staging rule set the number of cases, and return whether it changed.

    Once the cases have shrunk they stay for that generation, so no rule can go on for ever.
    """
    progress, cases = state.progress[0], state.scoring.cases.size[0]
    if progress.last_shrunk == progress.generation:
        return False
    stalled = progress.generation - progress.last_gain
    situation = StageState(
        progress.generation, cases, state.scoring.goal_cases, someone_passed, stalled
    )
    wanted = min(max(int(state.staging.choose_cases(situation)), 1), state.scoring.goal_cases)
    if wanted < cases:
        progress.last_shrunk = progress.generation
    if wanted != cases:
        take_cases(state, wanted)
    return wanted != cases


@kernel
def generation_is_complete(state: RunState) -> bool:
    return state.progress[0].born == state.population.everyone().stop


@kernel
def is_last_phase(state: RunState) -> bool:
    return state.population.phase[0].number == len(state.phases) - 1


@kernel
def is_early(state: RunState) -> bool:
    """Whether the stage is one that a run cannot be solved in."""
    return state.stages[state.progress[0].stage].on_passing in (HAND_OVER, FREEZE)


@kernel
def _look_for_solution(state: RunState, cohort: Span) -> None:
    """Mark the run solved if an individual that passed the stage's cases solves the goal.

    If they passed only a subset, each check on the goal adds to the run's cost.
    """
    progress, population = state.progress[0], state.population
    on_passing = state.stages[progress.stage].on_passing
    is_known = on_passing == SOLUTION or state.scoring.cases.size[0] == state.scoring.goal_cases
    for individual in range(cohort.start, cohort.stop):
        if not population.passed[individual]:
            continue
        if is_known or state.scoring.check_on_goal(population, individual):
            progress.solved = True
            keep_as_best(state, individual, population.goal_error[individual])
            return
        if on_passing != CHECK:
            return
