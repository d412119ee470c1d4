"""Moving a run from stage to stage, and telling when it is solved."""

from typing import NamedTuple

import numpy as np

from gpengine.evolution.kernel import kernel, record
from gpengine.evolution.pieces import Situation
from gpengine.evolution.population import Span
from gpengine.evolution.scores import keep_as_best
from gpengine.evolution.stage_table import CHECK, CHECK_AND_GROW, FREEZE, HAND_OVER, SOLUTION
from gpengine.evolution.state import NO_THRESHOLD, RunState


@record
class Doubling(NamedTuple):
    """The built-in rule for an automatic stage."""

    factor: int = 2

    @kernel
    def choose_cases(self, stage: Situation) -> int:
        return self.factor * stage.cases if stage.passed else stage.cases


@kernel
def enter_phase(state: RunState, stage: int) -> None:
    """Start a stage whose population is fresh."""
    progress, population = state.progress[0], state.population
    population.phase[0] = state.phases[state.stages[stage].phase]
    # Roots that are not in use point at a terminal, so that compaction finds nothing old.
    population.roots.fill(0)
    population.offspring.fill(0)
    state.scorer.forget_values()
    state.cases.set_whole(population.phase[0].cases)
    progress.is_fresh, progress.has_best, progress.must_freeze = True, False, False
    enter_stage(state, stage)


@kernel
def enter_stage(state: RunState, stage: int) -> None:
    state.progress[0].stage = stage
    take_cases(state, state.stages[stage].cases)


@kernel
def take_cases(state: RunState, count: int) -> None:
    progress = state.progress[0]
    stage = state.stages[progress.stage]
    if stage.at_random:
        state.cases.take_at_random(count, state.goal_cases, state.random)
    else:
        state.cases.take_range(stage.first_case, count)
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
    """Once the cases have shrunk they stay for that generation, so no rule can go on for ever."""
    progress, cases = state.progress[0], state.cases.size[0]
    if progress.last_shrunk == progress.generation:
        return False
    stalled = progress.generation - progress.last_gain
    situation = Situation(progress.generation, cases, state.goal_cases, someone_passed, stalled)
    wanted = min(max(int(state.staging.choose_cases(situation)), 1), state.goal_cases)
    if wanted < cases:
        progress.last_shrunk = progress.generation
    if wanted != cases:
        take_cases(state, wanted)
    return wanted != cases


@kernel
def generation_is_complete(state: RunState) -> bool:
    return state.progress[0].born == state.population.everyone().stop


@kernel
def is_early(state: RunState) -> bool:
    """Whether the stage is one that a run cannot be solved in."""
    return state.stages[state.progress[0].stage].on_passing in (HAND_OVER, FREEZE)


@kernel
def _look_for_solution(state: RunState, cohort: Span) -> None:
    """Among those that passed. If they passed only a subset, each look is charged."""
    progress, population = state.progress[0], state.population
    on_passing = state.stages[progress.stage].on_passing
    is_known = on_passing == SOLUTION or state.cases.size[0] == state.goal_cases
    for individual in range(cohort.start, cohort.stop):
        if not population.passed[individual]:
            continue
        if not is_known:
            progress.cases_scored += state.goal_cases
        if is_known or _solves_the_goal(state, individual):
            progress.solved = True
            keep_as_best(state, individual, population.goal_error[individual])
            return
        if on_passing != CHECK:
            return


@kernel
def _solves_the_goal(state: RunState, individual: int) -> bool:
    population = state.population
    if state.threshold == NO_THRESHOLD:
        return population.goal_hits[individual] == state.goal_cases
    error = population.goal_error[individual]
    if population.keeps_squared_errors():
        error = population.squared_errors[individual].on_goal
    return error / state.goal_cases <= state.threshold
