"""Doing a batch of runs from Python: allocate, call the compiled entry, grow what fills up."""

from collections.abc import Callable

import numpy as np

from gpengine.cancellation import Cancellation
from gpengine.evolution.arena import Arena
from gpengine.evolution.boolean_scorer import BooleanScorer
from gpengine.evolution.crossover import SubtreeCrossover
from gpengine.evolution.entry import Ledger, do_runs
from gpengine.evolution.initialisation import HalfAndHalf
from gpengine.evolution.kernel import compiled
from gpengine.evolution.population import Population
from gpengine.evolution.random import Random
from gpengine.evolution.selection import Tournament
from gpengine.evolution.staging import CaseSubsets
from gpengine.evolution.state import ARENA_FULL, PROGRAMS_FULL, PROGRESS, RunState
from gpengine.experiment import Experiment
from gpengine.memory import DEFAULT_ROOM, Room, check_arena_fits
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
        self._room = room
        self.state = _allocate_state(experiment, cancellation or Cancellation(), room)
        self._ledger = Ledger.allocate(experiment, seed, runs, room.program_codes)

    def compile(self, on_compile: Callable[[], None]) -> None:
        """Load the machine code for this batch, and call back if it has to be compiled first."""
        compiled(do_runs, self.state, self._ledger, on_compile=on_compile)

    def run(self) -> FinishedRuns:
        """Do the runs in order. If cancelled, return those that had finished."""
        entry = compiled(do_runs, self.state, self._ledger)
        while True:
            status = entry(self.state, self._ledger)
            if status == ARENA_FULL:
                self._grow_arena()
            elif status == PROGRAMS_FULL:
                self._ledger = self._ledger.with_more_codes()
            else:
                return self._ledger.finished_runs()

    def _grow_arena(self) -> None:
        capacity = 2 * len(self.state.arena.nodes)
        check_arena_fits(self._experiment, capacity)
        arena = Arena.allocate(self._experiment.language, capacity)
        arena.copy_from(self.state.arena)
        scorer = BooleanScorer.allocate(self._experiment, capacity, self._room)
        self.state = self.state._replace(arena=arena, scorer=scorer)


def _allocate_state(experiment: Experiment, cancellation: Cancellation, room: Room) -> RunState:
    language = experiment.language
    initialiser = HalfAndHalf.allocate(language, experiment.population, experiment.max_depth)
    nodes_per_event = max(len(initialiser.codes), 2 * experiment.max_depth)
    capacity = room.arena_nodes(experiment) + len(language.terminals) + nodes_per_event
    return RunState(
        last_generation=experiment.generations,
        nodes_per_event=nodes_per_event,
        initialiser=initialiser,
        scorer=BooleanScorer.allocate(experiment, capacity, room),
        selection=Tournament(experiment.tournament),
        variation=SubtreeCrossover.allocate(experiment.crossover, experiment.max_depth),
        staging=CaseSubsets.of(experiment),
        arena=Arena.allocate(language, capacity),
        population=Population.allocate(experiment.population, len(language.branches)),
        random=Random.allocate(),
        progress=np.zeros(1, PROGRESS),
        cancelled=cancellation.flag,
    )
