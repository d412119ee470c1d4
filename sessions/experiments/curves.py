"""Averages an experiment's run histories by generation. Runs are added as they finish."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from gpengine import Experiment
from gpengine.records import Array
from gpengine.stats import MeanCurves


class Curves:
    """An experiment's mean curves, and the generations in which its stages hand over.

    The goal and each simplified problem have curves of their own, which count generations from that
    problem's first.
    """

    def __init__(self, experiment: Experiment) -> None:
        last = experiment.last_generation
        self.runs = 0
        self.simplified = {
            problem.name: MeanCurves(last) for problem in experiment.setup.simpler_problems
        }
        self.goal = MeanCurves(last)
        # By stage: how many runs start the next stage in each generation.
        self.hand_overs: dict[int, Counter[int]] = defaultdict(Counter)

    def add(self, histories: Sequence[Array]) -> None:
        """Add the histories of more runs, splitting each among the problems that it covers."""
        self.runs += len(histories)
        means = [*self.simplified.values(), self.goal]
        parts: list[list[Array]] = [[] for _ in means]
        for history in filter(len, histories):  # An imported run may have none.
            stages = history["stage"].tolist()
            starts = [bisect_left(stages, stage) for stage in range(1, stages[-1] + 1)]
            edges = [0, *starts[: len(self.simplified)], len(history)]
            for part, (start, stop) in zip(parts, pairwise(edges), strict=True):
                part.append(history[start:stop])
            for stage, row in enumerate(starts):
                self.hand_overs[stage][int(history["generation"][row])] += 1
        for curves, part in zip(means, parts, strict=True):
            curves.add(*part)
