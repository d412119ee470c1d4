"""Turns an experiment's stages into the table that the generation loop reads."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from gpengine.problems.problem import Problem
from gpengine.records import Array
from gpengine.stages.stage import Main, Pick, Stage

# What happens when individuals pass a stage's cases:
#   HAND_OVER       the same population moves on to the next stage
#   FREEZE          the best becomes a primitive, and a new population starts
#   CHECK           each is checked on the goal; the cases are redrawn every generation
#   CHECK_AND_GROW  the first is checked on the goal, and the staging rule sets the cases
#   SOLUTION        the run is solved
HAND_OVER, FREEZE, CHECK, CHECK_AND_GROW, SOLUTION = range(5)
NO_DEADLINE = np.iinfo(np.int64).max


class Row(NamedTuple):
    """One stage, as compiled code reads it."""

    on_passing: int
    phase: int
    cases: int
    deadline: int = NO_DEADLINE  # The last generation that it breeds.
    first_case: int = 0
    passes_needed: int = 1
    at_random: int = False
    ends_run: int = False


STAGE = np.dtype([(name, "i8") for name in Row._fields])


def stage_table(
    stages: Sequence[Stage], goal: Problem, population: int, last_generation: int
) -> Array:
    """A row for each stage, and a last one for the goal. Direct evolution has only that one."""
    return np.array(list(_rows(stages, goal, population, last_generation)), STAGE)


def _rows(stages: Sequence[Stage], goal: Problem, population: int, last: int) -> Iterator[Row]:
    # Deadlines sum the allocations, which passes unused generations on to the next stage.
    phase = taken = 0
    for stage in stages:
        if stage.cases:
            yield _subset_row(stage, phase, taken, population)
            taken += stage.generations or 0
        for cases, allocation in _frozen_stages(stage, goal, last):
            yield Row(FREEZE, phase, len(cases), taken + allocation, first_case=cases.start)
            phase, taken = phase + 1, taken + allocation + 1
    selects_parts = any(stage.main is Main.SELECT for stage in stages)
    yield Row(SOLUTION, phase, goal.cases, ends_run=selects_parts)


def _subset_row(stage: Stage, phase: int, taken: int, population: int) -> Row:
    on_passing = {Pick.REDRAWN: CHECK, Pick.AUTOMATIC: CHECK_AND_GROW}.get(stage.pick, HAND_OVER)
    return Row(
        on_passing,
        phase,
        stage.cases or 0,
        NO_DEADLINE if stage.generations is None else taken + stage.generations,
        first_case=stage.skip,
        # Through text, because 0.07 * 100 is a little over 7.
        passes_needed=max(1, ceil(Fraction(str(stage.saturation)) * population)),
        at_random=stage.pick in (Pick.RANDOM, Pick.REDRAWN),
    )


def _frozen_stages(stage: Stage, goal: Problem, last: int) -> Iterator[tuple[range, int]]:
    """The cases and the allocation of each part, or each simplified problem."""
    allocation = stage.generations
    if allocation is None:
        allocation = last - stage.generations_taken(goal)
    if parts := stage.parts:
        for start, stop in pairwise(goal.cases * part // parts for part in range(parts + 1)):
            yield range(start, stop), allocation
    for simpler in stage.simpler_problems(goal):
        yield range(simpler.problem.cases), allocation
        allocation = 0  # A ladder's rungs share one.
