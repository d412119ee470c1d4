"""What an experiment's histories add up to. Runs are added as they finish."""

from collections import Counter, defaultdict

import numpy as np

from gpengine import Experiment
from gpengine.records import Records
from gpengine.stats import MeanCurves


class Curves:
    """A simplified problem has means of its own. Each problem's count from its first generation."""

    def __init__(self, experiment: Experiment) -> None:
        last = experiment.generations
        self.runs = 0
        self.simplified = {each.name: MeanCurves(last) for each in experiment.simpler_problems}
        self.goal = MeanCurves(last)
        # By stage: how many runs start the next stage in each generation.
        self.hand_overs: dict[int, Counter[int]] = defaultdict(Counter)

    def add(self, history: Records) -> None:
        self.runs += 1
        if not len(history):  # It was imported without one.
            return
        starts = np.searchsorted(history["stage"], range(1, history["stage"][-1] + 1)).tolist()
        parts = np.split(history, starts[: len(self.simplified)])
        for curves, part in zip([*self.simplified.values(), self.goal], parts, strict=True):
            curves.add(part)
        for stage, generation in enumerate(starts):
            self.hand_overs[stage][generation] += 1
