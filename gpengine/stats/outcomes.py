"""How the runs of one experiment ended: all that the measures need."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpengine.errors import InputError


class SuccessCurve(NamedTuple):
    """Each distinct cost at which a run was solved, rising."""

    cost: NDArray[np.float64]
    successes: NDArray[np.int64]  # At this cost or less.
    generation: NDArray[np.int64]


class Outcomes:
    """For each run: whether it was solved, and the generation at which it ended.

    `cost` defaults to the individuals processed, (generation + 1) x population.
    `greatest_cost` is the most that a run could have cost, and defaults to the most that one did.
    `final_error` is each run's best fitness.
    """

    def __init__(
        self,
        solved: ArrayLike,
        generation: ArrayLike,
        population: int,
        *,
        cost: ArrayLike | None = None,
        greatest_cost: float | None = None,
        final_error: ArrayLike | None = None,
    ) -> None:
        runs = np.size(solved)
        solved = _column("solved", solved, runs)
        _require(((solved == 0) | (solved == 1)).all(), "solved must be true or false")
        generation = _column("generation", generation, runs)
        whole = np.isfinite(generation) & (generation >= 0) & (generation == np.floor(generation))
        _require(whole.all(), "generation must be a whole number, 0 or more, for every run")
        _require(population >= 1, f"population must be at least 1, not {population}")

        self.solved: NDArray[np.bool_] = solved == 1
        self.generation: NDArray[np.int64] = generation.astype(np.int64)
        self.population = population
        self.cost = (generation + 1) * population if cost is None else _column("cost", cost, runs)
        _require((np.isfinite(self.cost) & (self.cost > 0)).all(), "cost must be above 0")
        self.least_cost = float(self.cost.min(initial=population))
        self.greatest_cost = float(self.cost.max(initial=greatest_cost or population))
        self.final_error = (
            None if final_error is None else _column("final_error", final_error, runs)
        )

    @property
    def runs(self) -> int:
        return len(self.solved)

    @cached_property
    def successes(self) -> int:
        return int(np.count_nonzero(self.solved))

    @cached_property
    def success_curve(self) -> SuccessCurve:
        cost, generation = self.cost[self.solved], self.generation[self.solved]
        order = np.lexsort((generation, cost))
        last_at_its_cost = np.flatnonzero(np.diff(cost[order], append=np.inf))
        runs = order[last_at_its_cost]
        return SuccessCurve(cost[runs], last_at_its_cost + 1, generation[runs])

    def successes_by_generation(self, last_generation: int) -> NDArray[np.int64]:
        """The runs solved by each generation from 0 to the last."""
        counts = np.bincount(self.generation[self.solved], minlength=last_generation + 1)
        return np.cumsum(counts[: last_generation + 1])

    def __repr__(self) -> str:
        return f"<Outcomes: {self.successes} of {self.runs} runs solved>"


def _column(name: str, values: ArrayLike, runs: int) -> NDArray[np.float64]:
    try:
        column = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numbers: {error}") from None
    _require(column.shape == (runs,), f"{name} must list one value for each of the {runs} runs")
    _require(not np.isnan(column).any(), f"{name} has a missing value")
    return column


def _require(holds: Any, message: str) -> None:
    if not holds:
        raise InputError(message)
