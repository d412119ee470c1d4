"""The generation loop: one run, from its random population to its end.

Each iteration adds a cohort to the population: a whole generation or, in steady state, one child.
"""

from gpengine.compiler.kernel import kernel
from gpengine.kernels.span import Span
from gpengine.records import Array
from gpengine.representations.base import Parents
from gpengine.run.history import record_generation
from gpengine.run.ranking import note_best, rate_fitness
from gpengine.run.staging import (
    enter_phase,
    generation_is_complete,
    is_early,
    is_last_phase,
    review_stage,
    take_cases,
)
from gpengine.run.state import CANCELLED, FINISHED, HISTORY_FULL, NODES_FULL, RunState
from gpengine.stages.table import CHECK


@kernel
def start_run(state: RunState, seed: int, run: int) -> None:
    """Seed the random numbers, and reset the state for a new run."""
    state.random.restart(seed, run)
    state.genomes.begin_run()
    state.scoring.begin_run(run)
    progress = state.progress[0]
    progress.generation = progress.cohort_size = progress.born = progress.early_individuals = 0
    progress.solved = progress.ended = False
    progress.last_shrunk = -1
    progress.rows = progress.next_sampled = 0
    enter_phase(state, 0)


@kernel
def evolve(state: RunState, history: Array) -> int:
    """Continue the run until it ends or has to stop. Return a status from `state.py`."""
    progress = state.progress[0]
    while not progress.ended:
        if progress.rows == len(history):
            return HISTORY_FULL
        if not _make_cohort(state):
            return CANCELLED if state.population.cancelled[0] else NODES_FULL
        _admit_cohort(state)
        if generation_is_complete(state) or progress.solved or progress.must_freeze:
            progress.ended = _is_over(state)
            record_generation(state, history)
            if not progress.ended:
                _begin_next_generation(state)
    return FINISHED


@kernel
def _make_cohort(state: RunState) -> bool:
    """Create or breed the next cohort, unless the run is cancelled or needs more room first."""
    progress, genomes, population = state.progress[0], state.genomes, state.population
    offspring = state.search.offspring
    if population.cancelled[0]:
        return False
    if progress.cohort_size == 0:
        _begin_cohort(state)
    wanted = population.everyone().stop if progress.is_random else len(offspring.genomes)
    parents = Parents(population, state.selection, state.scoring, state.random)
    while progress.cohort_size < wanted:
        if genomes.is_full():
            state.scoring.evaluator.forget_values()
            if not genomes.free_room(population, offspring):
                return False
        if progress.is_random:
            if population.cancelled[0]:  # With functions of many arguments, this can be slow.
                return False
            genomes.create(population, progress.cohort_size, state.random)
            progress.cohort_size += 1
        else:
            places = Span(progress.cohort_size, wanted)
            progress.cohort_size += genomes.breed(parents, offspring.genomes, places)
    return True


@kernel
def _begin_cohort(state: RunState) -> None:
    progress, population = state.progress[0], state.population
    if progress.is_random:
        state.genomes.begin_population()
        return
    unborn = population.everyone().stop - progress.born
    limit = state.budget.trial_limit(progress.generation, unborn, is_last_phase(state))
    state.scoring.cost[0].trial_limit = limit
    state.selection.prepare(population)
    progress.cohort_size = state.search.begin_cohort(population)


@kernel
def _admit_cohort(state: RunState) -> None:
    """Score the cohort, and let the search choose who survives.

    If that changes the stage's cases, the whole population is scored again. One loop does both, so
    that the evaluator is compiled into one place.
    """
    progress, population = state.progress[0], state.population
    cohort, is_new = Span(0, progress.cohort_size), True
    progress.born, progress.cohort_size = progress.born + progress.cohort_size, 0
    while True:
        is_bred = is_new and not progress.is_random
        scored = state.search.offspring if is_bred else population
        state.scoring.score(state.genomes.programs_of(scored), scored, cohort, is_new)
        for individual in range(cohort.start, cohort.stop):
            scored.size[individual] = state.genomes.size_of(scored, individual)
        if is_bred:
            cohort = state.search.choose_survivors(population, state.random)
        rate_fitness(state, cohort)
        note_best(state, cohort)
        if not review_stage(state, cohort):
            return
        cohort, is_new = population.everyone(), False


@kernel
def _is_over(state: RunState) -> bool:
    progress, spent = state.progress[0], state.scoring.cost[0].individuals
    has_stalled = progress.generation - progress.last_gain >= state.budget.patience
    return (
        progress.solved
        or not state.budget.allows_generation(progress.generation + 1, spent)
        or state.stages[progress.stage].ends_run != 0
        or (is_last_phase(state) and has_stalled)
    )


@kernel
def _begin_next_generation(state: RunState) -> None:
    progress, population, scoring = state.progress[0], state.population, state.scoring
    if is_early(state):
        progress.early_individuals = scoring.cost[0].individuals
    progress.generation += 1
    progress.born, progress.is_random = 0, state.search.always_random
    if progress.must_freeze:
        state.genomes.recall_best(population)
        scoring.evaluator.freeze(state.genomes.programs_of(population), population, scoring.cases)
        enter_phase(state, progress.stage + 1)
    elif state.stages[progress.stage].on_passing == CHECK:
        take_cases(state, scoring.cases.size[0])
