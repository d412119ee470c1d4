"""Keeps the saved outcomes of one experiment in memory, in order of run number."""

import numpy as np

from gpengine.records import OUTCOME, Array


class RunTable:
    """One experiment's outcomes. Runs finish in any order, so there may be gaps."""

    def __init__(self) -> None:
        self._rows = np.zeros(0, OUTCOME)  # A run that is not done has the number 0.
        self._gapless = 0
        self.saved = 0

    def enter(self, outcomes: Array) -> None:
        """Add these outcomes, replacing any that have the same run numbers."""
        last = int(outcomes["run"].max(initial=0))
        if last > len(self._rows):
            rows, self._rows = self._rows, np.zeros(len(self._rows) + last, OUTCOME)
            self._rows[: len(rows)] = rows
        self.saved += int(np.count_nonzero(self._rows["run"][outcomes["run"] - 1] == 0))
        self._rows[outcomes["run"] - 1] = outcomes
        gaps = np.flatnonzero(self._rows["run"][self._gapless : self.saved] == 0)
        self._gapless = self._gapless + int(gaps[0]) if len(gaps) else self.saved

    def counted(self) -> Array:
        """Return the runs before the first gap, which are those that the statistics count.

        Solved runs end sooner, so counting later ones would bias the results.
        """
        rows = self._rows[: self._gapless]
        rows.flags.writeable = False
        return rows

    def all_saved(self) -> Array:
        return self._rows[self._rows["run"] > 0]

    def missing(self, planned: int) -> list[range]:
        """Return the numbers of the runs still to do."""
        to_do = np.ones(planned + 1, np.bool_)
        to_do[0] = to_do[self._rows["run"]] = False
        edges = np.flatnonzero(np.diff(to_do, append=False)) + 1
        return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]
