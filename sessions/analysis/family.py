"""How many comparisons a verdict has to allow for."""

from collections import Counter
from math import comb

from sessions.stored import Experiments, StoredExperiment


class Families:
    """A pair's family is every pair that could have been picked in its place."""

    def __init__(self, experiments: Experiments) -> None:
        # Deleting the losers does not undo having tried them.
        tried = [*experiments.values(), *(each for each in experiments.deleted if each.saved)]
        self._tried = len(tried)
        self._declared = Counter(stored.settings.baseline for stored in tried)
        self._oldest = experiments.oldest if experiments else None

    def size(self, baseline: StoredExperiment, candidate: StoredExperiment) -> int:
        if candidate.settings.baseline == baseline.name:
            return self._declared[baseline.name]
        if baseline.name in self._declared or baseline is self._oldest:
            return self._tried - 1  # Any candidate could have been picked.
        return comb(self._tried, 2)  # And so could any baseline.
