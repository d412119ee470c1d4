"""The outcomes of one experiment's runs, which are the input to every measure."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpengine.errors import InputError

# Given some runs' indexes and a cost, two rows with the least error of each: in the generations
# that had ended by then, and with the one under way too. They are NaN for a run with no history.
ErrorHistory = Callable[[NDArray[np.int64], float], NDArray[np.float64]]


class CostTotals(NamedTuple):
    """The sums of costs that success effort needs."""

    successes: int
    solved_cost: float
    solved_squares: float
    failed_cost: float
    failed_squares: float
    least_cost: float
    greatest_cost: float


class SuccessCurve(NamedTuple):
    """The cumulative successes at each distinct cost at which a run was solved, in rising order."""

    cost: NDArray[np.float64]
    successes: NDArray[np.int64]  # At this cost or less.
    generation: NDArray[np.int64]
    runs: int
    least_cost: float


class Outcomes:
    """For each run: whether it was solved, and the generation at which it ended.

    `cost` defaults to the individuals processed, (generation + 1) x population.
    `greatest_cost` is the most that a run could have cost, and defaults to the most that one did.
    `least_cost` is likewise the least for a success, and defaults to the population.
    `budget` is what a run could spend before it was stopped, and defaults to `greatest_cost`.
    `final_error` is each run's least error, and `test_error` that program's on a test set.
    `error_history` lets final errors be compared at a lower cost.
    `ends_early` says that unpromising runs were given up.
    `splits` identifies each run's split of the data. Runs with the same one are compared in pairs.
    """

    def __init__(
        self,
        solved: ArrayLike,
        generation: ArrayLike,
        population: int,
        *,
        cost: ArrayLike | None = None,
        greatest_cost: float | None = None,
        least_cost: float | None = None,
        budget: float | None = None,
        final_error: ArrayLike | None = None,
        test_error: ArrayLike | None = None,
        error_history: ErrorHistory | None = None,
        ends_early: bool = False,
        splits: ArrayLike | None = None,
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
        self.least_cost = float(self.cost.min(initial=least_cost or population))
        self.greatest_cost = float(self.cost.max(initial=greatest_cost or population))
        self.final_error = _optional_column("final_error", final_error, runs)
        self.test_error = _optional_column("test_error", test_error, runs)
        self.budget = budget or self.greatest_cost
        self.error_history = error_history
        self.ends_early = ends_early
        self.splits = _optional_column("splits", splits, runs)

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
        last, successes = order[last_at_its_cost], last_at_its_cost + 1
        return SuccessCurve(cost[last], successes, generation[last], self.runs, self.least_cost)

    @cached_property
    def totals(self) -> CostTotals:
        return self.weighted_totals(np.ones(self.runs))

    def weighted_totals(self, counts: NDArray[Any]) -> CostTotals:
        """The cost totals if run i had happened `counts[i]` times."""
        solved, failed = counts * self.solved, counts * ~self.solved
        squares = self.cost**2
        return CostTotals(
            successes=int(solved.sum()),
            solved_cost=float((solved * self.cost).sum()),
            solved_squares=float((solved * squares).sum()),
            failed_cost=float((failed * self.cost).sum()),
            failed_squares=float((failed * squares).sum()),
            least_cost=self.least_cost,
            greatest_cost=self.greatest_cost,
        )

    def select(self, runs: slice | NDArray[Any]) -> Outcomes:
        """The outcomes of the runs that a slice, mask or array of indexes selects."""
        return Outcomes(
            self.solved[runs],
            self.generation[runs],
            self.population,
            cost=self.cost[runs],
            greatest_cost=self.greatest_cost,
            least_cost=self.least_cost,
            budget=self.budget,
            final_error=None if self.final_error is None else self.final_error[runs],
            test_error=None if self.test_error is None else self.test_error[runs],
            error_history=_selected_history(self, runs),
            ends_early=self.ends_early,
            splits=None if self.splits is None else self.splits[runs],
        )

    @classmethod
    def pooled(cls, members: Sequence[Outcomes]) -> Outcomes:
        """Pool equally many runs of each member, as if a run picked one of them at random."""
        shared_runs = slice(min(member.runs for member in members))
        parts = [member.select(shared_runs) for member in members]
        return cls(
            np.concatenate([part.solved for part in parts]),
            np.concatenate([part.generation for part in parts]),
            min(part.population for part in parts),
            cost=np.concatenate([part.cost for part in parts]),
            greatest_cost=max(part.greatest_cost for part in parts),
            least_cost=min(part.least_cost for part in parts),
            budget=min(part.budget for part in parts),
            final_error=_joined([part.final_error for part in parts]),
            test_error=_joined([part.test_error for part in parts]),
            error_history=_joined_history(parts),
            ends_early=any(part.ends_early for part in parts),
            splits=_joined([part.splits for part in parts]),
        )

    def successes_by_generation(self, last_generation: int) -> NDArray[np.int64]:
        """The runs solved by each generation from 0 to the last."""
        return self.successes_by(np.arange(last_generation + 1))

    def successes_by(self, generations: ArrayLike) -> NDArray[np.int64]:
        """The runs solved by each of these generations."""
        solved_at = np.sort(self.generation[self.solved])
        return np.searchsorted(solved_at, np.asarray(generations), "right")

    def __repr__(self) -> str:
        return f"<Outcomes: {self.successes} of {self.runs} runs solved>"


def _selected_history(outcomes: Outcomes, runs: slice | NDArray[Any]) -> ErrorHistory | None:
    if (history := outcomes.error_history) is None:
        return None
    return lambda chosen, cost: history(np.arange(outcomes.runs)[runs][chosen], cost)


def _joined_history(parts: list[Outcomes]) -> ErrorHistory | None:
    """The error history of several parts end to end. They must have equally many runs."""
    histories = [part.error_history for part in parts if part.error_history]

    def joined(chosen: NDArray[np.int64], cost: float) -> NDArray[np.float64]:
        owners, runs = np.divmod(chosen, parts[0].runs)
        errors = np.empty((2, len(chosen)))
        for owner in np.unique(owners):
            own = owners == owner
            errors[:, own] = histories[owner](runs[own], cost)
        return errors

    return joined if len(histories) == len(parts) else None


def _joined(columns: list[Any]) -> NDArray[np.float64] | None:
    return None if any(column is None for column in columns) else np.concatenate(columns)


def _column(name: str, values: ArrayLike, runs: int) -> NDArray[np.float64]:
    try:
        column = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numbers: {error}") from None
    _require(column.shape == (runs,), f"{name} must list one value for each of the {runs} runs")
    _require(not np.isnan(column).any(), f"{name} has a missing value")
    return column


def _optional_column(name: str, values: ArrayLike | None, runs: int) -> NDArray[np.float64] | None:
    return None if values is None else _column(name, values, runs)


def _require(holds: Any, message: str) -> None:
    if not holds:
        raise InputError(message)
