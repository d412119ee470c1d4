"""Finds each run's least error by any given cost, from a cache of its improvements."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from gpengine.records import Array
from gpengine.settings.experiment import Experiment
from sessions.experiments.stored import StoredExperiment

RUNS_AT_ONCE = 200
# A generation in which the least error fell, with the run's cost at its start and at its end.
IMPROVEMENT = np.dtype([("run", "i8"), ("start", "f8"), ("end", "f8"), ("error", "f8")])


class LeastErrors:
    """A cache of the generations in which each run's least error fell.

    A history is read once, when it is first needed. Any thread may ask.
    """

    def __init__(self, read: Callable[[StoredExperiment, range], list[Array]]) -> None:
        self._read = read
        self._cache: dict[int, Array] = {}

    def forget(self) -> None:
        self._cache.clear()

    def __call__(
        self, stored: StoredExperiment, runs: NDArray[np.int64], cost: float
    ) -> NDArray[np.float64]:
        """Return the least errors of the runs with these indexes, as an `ErrorHistory` does."""
        improvements = self._cache[stored.key] = self._up_to_date(stored)
        firsts = np.flatnonzero(np.diff(improvements["run"], prepend=0))
        # Costs with a fraction are rounded, since they have been through floating-point sums.
        is_counted = improvements["end"] <= round(cost, 6), improvements["start"] < round(cost, 6)
        counts = np.add.reduceat(is_counted, firsts, axis=1, dtype=np.int64)
        return np.where(counts, improvements["error"][firsts + counts - 1], np.inf)[:, runs]

    def _up_to_date(self, stored: StoredExperiment) -> Array:
        parts = [self._cache.get(stored.key, np.zeros(0, IMPROVEMENT))]
        unread = range(parts[0]["run"].max(initial=0) + 1, len(stored.runs) + 1)
        for start in range(0, len(unread), RUNS_AT_ONCE):
            numbers = unread[start : start + RUNS_AT_ONCE]
            histories = zip(numbers, self._read(stored, numbers), strict=True)
            rows: list[tuple[float, ...]] = []
            for run, history in histories:
                rows += _improvements_in(history, run, stored.settings)
            parts.append(np.array(rows, IMPROVEMENT))
        return np.concatenate(parts) if unread else parts[0]


def _improvements_in(history: Array, run: int, settings: Experiment) -> Iterator[tuple[float, ...]]:
    """Yield the `IMPROVEMENT` rows of one run."""
    if not len(history):
        yield run, 0, 0, np.nan
        return
    least = best_so_far(history, settings)
    yield run, 0, history["individuals"][0], least[0]
    for row in np.flatnonzero(least[1:] != least[:-1]).tolist():
        *_, earlier_generation, earlier_cost = history[row].item()
        *_, generation, cost = history[row + 1].item()
        generation_cost = (cost - earlier_cost) / (generation - earlier_generation)
        yield run, cost - generation_cost, cost, least[row + 1]


def best_so_far(history: Array, settings: Experiment) -> Array:
    """The error of a run's result, had it ended at each row.

    The stages before the last fresh population have no program for the goal.
    """
    is_on_goal = history["stage"] >= len(settings.language.phases) - 1
    errors = np.where(is_on_goal, history["best_fitness"], np.inf)
    # A run that selects on another loss records the error of its best so far, which can rise.
    has_own_loss = settings.fitting and settings.fitting.is_squared
    return errors if has_own_loss else np.minimum.accumulate(errors)
