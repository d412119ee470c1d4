"""The generation loop: one run, from its random population to its end."""

import numpy as np

from gpengine.evolution.compaction import compact
from gpengine.evolution.history import measure_generation
from gpengine.evolution.kernel import kernel
from gpengine.evolution.population import copy_individual
from gpengine.evolution.state import ARENA_FULL, CANCELLED, FINISHED, RunState
from gpengine.records import Records


@kernel
def start_run(state: RunState, seed: int, run: int) -> None:
    state.random.restart(seed, run)
    state.arena.clear_nodes()
    state.population.clear_trees()
    state.scorer.forget_values()
    state.initialiser.forget_individuals()
    progress = state.progress[0]
    progress.generation = progress.offspring_made = progress.stage = 0
    progress.cases_scored = progress.goal_generations = 0
    progress.best_fitness = np.inf
    progress.solved = progress.ended = False


@kernel
def evolve(state: RunState, history: Records) -> int:
    """Go on with the run until it ends or has to stop, and say which."""
    progress = state.progress[0]
    while not progress.ended:
        if state.cancelled[0]:
            return CANCELLED
        if not _make_offspring(state):
            return ARENA_FULL
        state.population.replace_with_offspring()
        _score_and_hand_over(state)
        _note_generation(state, history)
        progress.solved = state.staging.is_goal(progress.stage) and state.population.any_passed()
        progress.ended = progress.solved or progress.generation == state.last_generation
        if not progress.ended:
            progress.generation += 1
    return FINISHED


@kernel
def _make_offspring(state: RunState) -> bool:
    """Fill the next generation, unless the arena has to grow first."""
    progress, arena, population = state.progress[0], state.arena, state.population
    while progress.offspring_made < len(population.offspring):
        if arena.free_nodes() < state.nodes_per_event and not _free_room(state):
            return False
        place = progress.offspring_made
        if progress.generation == 0:
            state.initialiser.create(arena, population, place, state.random)
            progress.offspring_made += 1
        else:
            progress.offspring_made += state.variation.breed(
                arena, population, place, state.selection, state.random
            )
    progress.offspring_made = 0
    return True


@kernel
def _free_room(state: RunState) -> bool:
    compact(state.arena, state.population)
    state.scorer.forget_values()
    # An arena that stays over half full would spend its time being compacted.
    return state.arena.free_nodes() >= state.arena.used[0] + state.nodes_per_event


@kernel
def _score_and_hand_over(state: RunState) -> None:
    """Score the population, and score it again for each stage that it moves on to."""
    progress, staging, population = state.progress[0], state.staging, state.population
    while True:
        cases = staging.stage_cases(progress.stage)
        state.scorer.score(state.arena, population, cases)
        progress.cases_scored += cases * len(population.roots)
        if staging.is_goal(progress.stage):
            progress.goal_generations += 1
            return
        if not staging.hands_over(progress.stage, progress.generation, population):
            return
        progress.stage += 1


@kernel
def _note_generation(state: RunState, history: Records) -> None:
    progress, population = state.progress[0], state.population
    entry = history[progress.generation]
    entry.stage = progress.stage
    best = measure_generation(state.arena, population, entry)
    if entry.best_fitness < progress.best_fitness:
        progress.best_fitness, progress.best_hits = entry.best_fitness, population.goal_hits[best]
        copy_individual(population.roots, best, population.best, 0)
