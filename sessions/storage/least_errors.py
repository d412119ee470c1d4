"""Each run's least error by any generation, kept in memory as the generations in which it fell."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpengine import limits
from gpengine.records import Records
from sessions.stored import StoredExperiment

RUNS_AT_ONCE = 200
# A moment is a run's index times this, plus a generation, so that one search finds both.
RUN_STRIDE = limits.GENERATIONS + 1


class _Gains(NamedTuple):
    runs: int
    moments: NDArray[np.int64]
    errors: NDArray[np.float64]


_NO_GAINS = _Gains(0, np.zeros(0, np.int64), np.zeros(0))


class LeastErrors:
    """A history is read once, when it is first needed. Any thread may ask."""

    def __init__(self, read: Callable[[StoredExperiment, range], list[Records]]) -> None:
        self._read = read
        self._gains: dict[int, _Gains] = {}

    def __call__(
        self, stored: StoredExperiment, runs: NDArray[np.int64], generations: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        gains = self._gains[stored.key] = self._caught_up(stored)
        latest = np.searchsorted(gains.moments, runs * RUN_STRIDE + generations, "right") - 1
        return gains.errors[latest]

    def _caught_up(self, stored: StoredExperiment) -> _Gains:
        known = self._gains.get(stored.key, _NO_GAINS)
        unread = range(known.runs + 1, len(stored.runs) + 1)
        if not unread:
            return known
        first_on_goal = len(stored.settings.language.phases) - 1
        moments, errors = [known.moments], [known.errors]
        for start in range(0, len(unread), RUNS_AT_ONCE):
            numbers = unread[start : start + RUNS_AT_ONCE]
            for number, history in zip(numbers, self._read(stored, numbers), strict=True):
                least = _least_so_far(history, first_on_goal)
                falls = np.flatnonzero(np.append(True, least[1:] < least[:-1]))
                moments.append((number - 1) * RUN_STRIDE + falls)
                errors.append(least[falls])
        return _Gains(len(stored.runs), np.concatenate(moments), np.concatenate(errors))


def _least_so_far(history: Records, first_stage: int) -> NDArray[np.float64]:
    """The stages before the last fresh population have no program for the goal."""
    if not len(history):
        return np.array([np.nan])
    errors = np.where(history["stage"] >= first_stage, history["best_fitness"], np.inf)
    return np.minimum.accumulate(errors)
