"""Cuts two experiments' runs back to the same cost, so errors and successes compare fairly."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpengine.stats.outcomes import Outcomes

Pair = tuple[Outcomes, Outcomes]  # A baseline and a candidate.

# A side that spent more than this many times as much as the other is never the winner.
MAX_OVERSPEND = 1.05


@dataclass(frozen=True)
class Truncated:
    """One side's runs at a cost, which may fall part of the way through a generation."""

    rounded_down: Outcomes  # With the generations that had ended by then.
    rounded_up: Outcomes  # With the one under way too.


def lesser_budget(pair: Pair) -> float:
    return min(side.budget for side in pair)


def truncate_at_cost(outcomes: Outcomes, cost: float, with_errors: bool) -> Truncated:
    """The runs as they stood at this cost. Without a history, their errors stay the final ones."""
    is_cut = outcomes.cost > cost * (1 + 1e-9)
    if not is_cut.any() or (with_errors and not _has_error_history(outcomes)):
        return Truncated(outcomes, outcomes)
    rounded_down = rounded_up = None
    if with_errors and outcomes.error_history and outcomes.final_error is not None:
        errors = np.tile(outcomes.final_error, (2, 1))
        errors[:, is_cut] = outcomes.error_history(np.flatnonzero(is_cut), cost)
        rounded_down, rounded_up = errors
    is_in_last = is_cut & (cost > _start_of_last_generation(outcomes) * (1 + 1e-9))
    stopped = _stopped_at(outcomes, cost, ~is_cut, rounded_down)
    if not is_in_last.any() and np.array_equal(np.asarray(rounded_down), np.asarray(rounded_up)):
        return Truncated(stopped, stopped)
    if rounded_up is not None:  # A run's result can be better than its history, as in steady state.
        rounded_up = np.where(is_in_last, np.asarray(outcomes.final_error), rounded_up)
    return Truncated(stopped, _stopped_at(outcomes, cost, ~is_cut | is_in_last, rounded_up))


def cost_of_a_failure(outcomes: Outcomes) -> float | None:
    """The mean cost of the unsolved runs, if any. A solved run did not need its whole budget."""
    failures = outcomes.runs - outcomes.successes
    return outcomes.totals.failed_cost / failures if failures else None


def without_errors(outcomes: Outcomes) -> Outcomes:
    """A copy of the outcomes with no final errors, test errors or error history."""
    bare = copy(outcomes)
    bare.final_error = bare.test_error = bare.error_history = None
    return bare


def _has_error_history(outcomes: Outcomes) -> bool:
    if outcomes.error_history is None:
        return False
    return not np.isnan(outcomes.error_history(np.arange(outcomes.runs), np.inf)).any()


def _start_of_last_generation(outcomes: Outcomes) -> NDArray[np.float64]:
    """Each run's cost when its last generation began.

    What a run spent after its first generation is taken to be spread evenly over the rest.
    """
    per_generation = (outcomes.cost - outcomes.population) / np.maximum(outcomes.generation, 1)
    return np.where(outcomes.generation > 0, outcomes.cost - per_generation, 0)


def _stopped_at(
    outcomes: Outcomes, cost: float, is_whole: NDArray[np.bool_], errors: NDArray[Any] | None
) -> Outcomes:
    return Outcomes(
        outcomes.solved & is_whole,
        outcomes.generation,
        outcomes.population,
        cost=np.minimum(outcomes.cost, cost),
        final_error=errors,
        splits=outcomes.splits,
    )
