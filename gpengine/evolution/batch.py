"""Doing a batch of runs from Python: allocate, call the compiled entry, grow what fills up."""

from collections.abc import Callable

import numpy as np

from gpengine.cancellation import Cancellation
from gpengine.evolution.arena import Arena
from gpengine.evolution.assembly import fitness_for, selection_for, staging_for, variation_for
from gpengine.evolution.breeding import Breeding
from gpengine.evolution.case_set import CaseSet
from gpengine.evolution.entry import Ledger, do_runs
from gpengine.evolution.grammar import Grammar
from gpengine.evolution.initialisation import HalfAndHalf
from gpengine.evolution.kernel import compiled
from gpengine.evolution.population import Population, phase_table
from gpengine.evolution.random import Random
from gpengine.evolution.replacement import Replacement
from gpengine.evolution.scoring import SCORERS
from gpengine.evolution.stage_table import stage_table
from gpengine.evolution.state import (
    ARENA_FULL,
    NO_THRESHOLD,
    PROGRAMS_FULL,
    PROGRESS,
    UNPREPARED,
    RunState,
)
from gpengine.evolution.trees import EVENT_NODES
from gpengine.experiment import Experiment
from gpengine.goal import Problem
from gpengine.memory import DEFAULT_ROOM, Room, check_arena_fits
from gpengine.plugins.faults import blaming
from gpengine.problems.regression import R_SQUARED
from gpengine.records import FinishedRuns


class Batch:
    """Some runs of one experiment. Each depends on the settings, the seed and its number alone."""

    def __init__(
        self,
        experiment: Experiment,
        seed: int,
        runs: range,
        cancellation: Cancellation | None = None,
        room: Room = DEFAULT_ROOM,
    ) -> None:
        self._experiment = experiment
        self._runs = runs
        self._room = room
        with blaming(experiment.plugins):
            self.state = _allocate_state(experiment, cancellation or Cancellation(), room)
        self._ledger = Ledger.allocate(experiment, seed, runs, room.program_codes)

    def compile(self, on_compile: Callable[[], None]) -> None:
        """Load the machine code for this batch, and call back if it has to be compiled first."""
        with blaming(self._experiment.plugins):
            compiled(do_runs, self.state, self._ledger, on_compile=on_compile)

    def run(self) -> FinishedRuns:
        """Do the runs in order. If cancelled, return those that had finished."""
        remedies = {
            UNPREPARED: self._prepare_runs,
            ARENA_FULL: self._grow_arena,
            PROGRAMS_FULL: self._grow_ledger,
        }
        status = UNPREPARED
        with blaming(self._experiment.plugins):
            entry = compiled(do_runs, self.state, self._ledger)
            while status in remedies:
                remedies[status]()
                status = entry(self.state, self._ledger)
        return self._ledger.finished_runs()

    def _prepare_runs(self) -> None:
        prepared = self._ledger.cursor["prepared"]
        waiting = self._runs[prepared[0] :]
        prepared += self.state.scorer.prepare_runs(self._experiment, self._ledger.seed, waiting)

    def _grow_arena(self) -> None:
        capacity = 2 * len(self.state.arena.nodes)
        check_arena_fits(self._experiment, capacity)
        arena = Arena.allocate(self._experiment.language, capacity)
        arena.copy_from(self.state.arena)
        scorer = self.state.scorer.with_capacity(self._experiment, capacity, self._room)
        self.state = self.state._replace(arena=arena, scorer=scorer)

    def _grow_ledger(self) -> None:
        self._ledger = self._ledger.with_more_codes()


def _allocate_state(experiment: Experiment, cancellation: Cancellation, room: Room) -> RunState:
    language, grammar = experiment.language, Grammar.allocate(experiment)
    nodes_per_event = len(grammar.draft) + 2 * experiment.max_depth
    nodes_per_event += EVENT_NODES if experiment.variation else 0
    capacity = room.arena_nodes(experiment) + len(language.terminals) + nodes_per_event
    phases = phase_table(language)
    population = Population.allocate(experiment, cancellation.flag, experiment.population)
    return RunState(
        last_generation=experiment.generations,
        patience=experiment.give_up_after or experiment.generations + 1,
        threshold=_threshold(experiment.problem),
        goal_cases=experiment.problem.cases,
        nodes_per_event=nodes_per_event,
        initialiser=HalfAndHalf.allocate(experiment, grammar),
        scorer=SCORERS[type(experiment.problem.definition)](experiment, capacity, room),
        selection=selection_for(experiment),
        fitness=fitness_for(experiment),
        staging=staging_for(experiment),
        variation=Breeding.allocate(experiment, grammar, variation_for(experiment, population)),
        replacement=Replacement.allocate(experiment),
        stages=stage_table(experiment),
        phases=phases,
        cases=CaseSet.allocate(phases["cases"].max()),
        arena=Arena.allocate(language, capacity),
        population=population,
        random=Random.allocate(),
        progress=np.zeros(1, PROGRESS),
    )


def _threshold(problem: Problem) -> float:
    if problem.is_solved_by_r_squared:
        return 1 - R_SQUARED
    return NO_THRESHOLD if problem.threshold is None else float(problem.threshold)
