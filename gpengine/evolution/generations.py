"""The generation loop: one run, from its random population to its end.

Each turn adds a cohort to the population: a whole generation or, in steady state, one child.
"""

from gpengine.evolution.compaction import compact
from gpengine.evolution.history import measure_generation
from gpengine.evolution.kernel import kernel
from gpengine.evolution.population import Span
from gpengine.evolution.scores import score_cohort
from gpengine.evolution.stage_table import CHECK
from gpengine.evolution.staging import (
    enter_phase,
    generation_is_complete,
    is_early,
    review_stage,
    take_cases,
)
from gpengine.evolution.state import ARENA_FULL, CANCELLED, FINISHED, RunState
from gpengine.records import Records


@kernel
def start_run(state: RunState, seed: int, run: int) -> None:
    state.random.restart(seed, run)
    state.arena.clear_nodes()
    state.population.best.fill(0)
    state.scorer.begin_run(run)
    progress = state.progress[0]
    progress.generation = progress.offspring_made = progress.born = 0
    progress.individuals = progress.early_individuals = progress.cases_scored = 0
    progress.solved = progress.ended = False
    progress.last_shrunk = -1
    enter_phase(state, 0)


@kernel
def evolve(state: RunState, history: Records) -> int:
    """Go on with the run until it ends or has to stop, and say which."""
    progress = state.progress[0]
    while not progress.ended:
        if not _make_offspring(state):
            return CANCELLED if state.population.cancelled[0] else ARENA_FULL
        cohort = _admit_offspring(state)
        while True:
            score_cohort(state, cohort)
            if not review_stage(state, cohort):
                break
            cohort = state.population.everyone()
        if generation_is_complete(state) or progress.solved or progress.must_freeze:
            history[progress.generation].stage = progress.stage
            measure_generation(state.arena, state.population, history[progress.generation])
            progress.ended = _is_over(state)
            if not progress.ended:
                _begin_next_generation(state)
    return FINISHED


@kernel
def _make_offspring(state: RunState) -> bool:
    """Make the next cohort, unless the run is cancelled or the arena has to grow first."""
    progress, arena, population = state.progress[0], state.arena, state.population
    if population.cancelled[0]:
        return False
    if progress.offspring_made == 0:
        if progress.is_fresh:
            state.initialiser.forget_individuals()
        else:
            state.selection.prepare(population)
            progress.offspring_made = state.replacement.copy_elites(population)
    wanted = 1 if _breeds_one_at_a_time(state) else population.everyone().stop
    while progress.offspring_made < wanted:
        if arena.free_nodes() < state.nodes_per_event and not _free_room(state):
            return False
        if progress.is_fresh:
            if population.cancelled[0]:  # With functions of many arguments, this can be slow.
                return False
            state.initialiser.create(arena, population, progress.offspring_made, state.random)
            progress.offspring_made += 1
        else:
            places = Span(progress.offspring_made, wanted)
            progress.offspring_made += state.variation.breed(state, places)
    return True


@kernel
def _breeds_one_at_a_time(state: RunState) -> bool:
    return state.replacement.steady and not state.progress[0].is_fresh


@kernel
def _free_room(state: RunState) -> bool:
    compact(state.arena, state.population)
    state.scorer.forget_values()
    # An arena that stays over half full would spend its time being compacted.
    return state.arena.free_nodes() >= state.arena.used[0] + state.nodes_per_event


@kernel
def _admit_offspring(state: RunState) -> Span:
    progress = state.progress[0]
    progress.born += progress.offspring_made
    progress.individuals += progress.offspring_made
    progress.offspring_made = 0
    if _breeds_one_at_a_time(state):
        return state.replacement.replace_one(state.population, state.random)
    return state.replacement.replace_all(state.population)


@kernel
def _is_over(state: RunState) -> bool:
    progress = state.progress[0]
    in_last_phase = state.population.phase[0].number == len(state.phases) - 1
    return (
        progress.solved
        or progress.generation == state.last_generation
        or state.stages[progress.stage].ends_run != 0
        or (in_last_phase and progress.generation - progress.last_gain >= state.patience)
    )


@kernel
def _begin_next_generation(state: RunState) -> None:
    progress = state.progress[0]
    if is_early(state):
        progress.early_individuals = progress.individuals
    progress.generation += 1
    progress.born, progress.is_fresh = 0, state.replacement.always_fresh
    if progress.must_freeze:
        state.scorer.freeze(state.arena, state.population, state.cases)
        enter_phase(state, progress.stage + 1)
    elif state.stages[progress.stage].on_passing == CHECK:
        take_cases(state, state.cases.size[0])
