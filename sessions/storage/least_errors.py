"""Each run's least error by any cost, kept in memory as the gains in its history."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from gpengine.records import Records
from sessions.experiments.stored import StoredExperiment

RUNS_AT_ONCE = 200
# A generation in which the least error fell, with the run's cost at its start and at its end.
GAIN = np.dtype([("run", "i8"), ("start", "f8"), ("end", "f8"), ("error", "f8")])


class LeastErrors:
    """A history is read once, when it is first needed. Any thread may ask."""

    def __init__(self, read: Callable[[StoredExperiment, range], list[Records]]) -> None:
        self._read = read
        self._gains: dict[int, Records] = {}

    def __call__(
        self, stored: StoredExperiment, runs: NDArray[np.int64], cost: float
    ) -> NDArray[np.float64]:
        """As an `ErrorHistory` gives them, for the runs with these indexes."""
        gains = self._gains[stored.key] = self._caught_up(stored)
        firsts = np.flatnonzero(np.diff(gains["run"], prepend=0))
        # Costs with a fraction are rounded, since they have been through floating-point sums.
        is_counted = gains["end"] <= round(cost, 6), gains["start"] < round(cost, 6)
        errors = np.where(is_counted, gains["error"], np.inf)
        return np.minimum.reduceat(errors, firsts, axis=1)[:, runs]

    def _caught_up(self, stored: StoredExperiment) -> Records:
        parts = [self._gains.get(stored.key, np.zeros(0, GAIN))]
        unread = range(parts[0]["run"].max(initial=0) + 1, len(stored.runs) + 1)
        for start in range(0, len(unread), RUNS_AT_ONCE):
            numbers = unread[start : start + RUNS_AT_ONCE]
            first_stage = len(stored.settings.language.phases) - 1
            histories = zip(numbers, self._read(stored, numbers), strict=True)
            gains = [gain for run, it in histories for gain in _gains_in(it, run, first_stage)]
            parts.append(np.array(gains, GAIN))
        return np.concatenate(parts) if unread else parts[0]


def _gains_in(history: Records, run: int, first_stage: int) -> Iterator[tuple[float, ...]]:
    """The stages before the last fresh population have no program for the goal."""
    if not len(history):
        yield run, 0, 0, np.nan
        return
    errors = np.where(history["stage"] >= first_stage, history["best_fitness"], np.inf)
    least = np.minimum.accumulate(errors)
    yield run, 0, history["individuals"][0], least[0]
    for row in np.flatnonzero(least[1:] < least[:-1]).tolist():
        *_, earlier_generation, earlier_cost = history[row].item()
        *_, generation, cost = history[row + 1].item()
        each = (cost - earlier_cost) / (generation - earlier_generation)
        yield run, cost - each, cost, least[row + 1]
