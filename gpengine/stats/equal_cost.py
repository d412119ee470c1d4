"""Cutting two experiments back to one cost, so that their errors and successes can be compared."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpengine.stats.outcomes import Outcomes

Pair = tuple[Outcomes, Outcomes]  # A baseline and a candidate.

# A side that spent this many times as much as the other, or more, is never the winner.
MOST_OVERSPEND = 1.05


@dataclass(frozen=True)
class CutBack:
    """One side's runs at a cost, which may fall part of the way through a generation."""

    before: Outcomes  # With the generations that had ended by then.
    after: Outcomes  # With the one under way too.


def lesser_budget(pair: Pair) -> float:
    return min(side.budget for side in pair)


def cut_back(outcomes: Outcomes, cost: float, with_errors: bool) -> CutBack:
    """The runs as they stood at this cost. Without a history, their errors stay the final ones."""
    is_cut = outcomes.cost > cost * (1 + 1e-9)
    if not is_cut.any() or (with_errors and not _has_error_history(outcomes)):
        return CutBack(outcomes, outcomes)
    # What a run spent after its first generation is taken to be spread evenly over the rest.
    first = outcomes.population
    bred_cost = np.maximum(outcomes.cost - first, 1)
    reached = np.round((cost - first) / bred_cost * np.maximum(outcomes.generation, 1), 9)
    before, after = (
        np.where(is_cut, np.minimum(generation, last), outcomes.generation).astype(np.int64)
        for generation, last in (
            (np.floor(reached), outcomes.generation - 1),
            (np.maximum(np.ceil(reached), 0), outcomes.generation),
        )
    )
    stopped = _stopped_at(outcomes, before, cost, with_errors)
    if np.array_equal(before, after):
        return CutBack(stopped, stopped)
    return CutBack(stopped, _stopped_at(outcomes, after, cost, with_errors))


def cost_of_a_failure(outcomes: Outcomes) -> float | None:
    """What an unsolved run spent, on average. A solved run had no need of its whole budget."""
    failures = outcomes.runs - outcomes.successes
    return outcomes.totals.failed_cost / failures if failures else None


def without_errors(outcomes: Outcomes) -> Outcomes:
    bare = copy(outcomes)
    bare.final_error = bare.test_error = bare.error_history = None
    return bare


def _has_error_history(outcomes: Outcomes) -> bool:
    if outcomes.error_history is None:
        return False
    errors = outcomes.error_history(np.arange(outcomes.runs), outcomes.generation)
    return not np.isnan(errors).any()


def _stopped_at(
    outcomes: Outcomes, generations: NDArray[Any], cost: float, with_errors: bool
) -> Outcomes:
    """A generation below 0 means that even the first had not ended."""
    is_whole, errors = generations == outcomes.generation, None
    if with_errors and outcomes.error_history and outcomes.final_error is not None:
        errors = np.where(is_whole, outcomes.final_error, np.inf)
        cut = np.flatnonzero(~is_whole & (generations >= 0))
        errors[cut] = outcomes.error_history(cut, generations[cut])
    return Outcomes(
        outcomes.solved & is_whole,
        np.maximum(generations, 0),
        outcomes.population,
        cost=np.minimum(outcomes.cost, cost),
        final_error=errors,
    )
