"""Counts the comparisons that a verdict's Bonferroni correction has to allow for."""

from collections import Counter
from math import comb

from sessions.experiments.stored import Experiments, StoredExperiment


class Families:
    """The family sizes of a session's comparisons.

    A pair's family is every pair that could have been picked in its place.
    """

    def __init__(self, experiments: Experiments) -> None:
        # Deleting the losers does not undo having tried them.
        tried = [*experiments.values(), *(stored for stored in experiments.deleted if stored.saved)]
        self.tried = len(tried)
        self.candidates = Counter(stored.settings.baseline for stored in tried)  # By baseline.
        # Nor does leaving them out of an exported study.
        for stored in (*experiments.values(), *experiments.deleted):
            self.tried += stored.settings.provenance.left_out
            self.candidates[stored.name] += stored.settings.provenance.left_out_candidates
        self.oldest = experiments.oldest if experiments else None
        if self.oldest and self.oldest.settings.provenance.left_out_oldest:
            self.oldest = None

    def size(self, baseline: StoredExperiment, candidate: StoredExperiment) -> int:
        """Return the number of comparisons in this pair's family."""
        if candidate.settings.baseline == baseline.name:
            return self.candidates[baseline.name]
        if self.candidates[baseline.name] or baseline is self.oldest:
            return self.tried - 1  # Any candidate could have been picked.
        return comb(self.tried, 2)  # And so could any baseline.
