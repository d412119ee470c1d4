"""False winners and power when errors are compared in pairs, on shared splits of a table."""

from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks.pools import false_winners, print_table
from gpengine.stats import Outcomes, judge
from gpengine.stats.measures import Measure

TRIALS = 1_000


class OnSplits(NamedTuple):
    """A test error is the split's luck, which all methods share, times the run's own noise."""

    luck: float  # These are standard deviations of logarithms.
    noise: float
    tie_share: float = 0.0  # Of the runs, which find the same model as any other method would.
    affinity: float = 0.0  # How much a split favours this side, in every stratum alike.
    factor: float = 1.0

    def draw(self, runs, random, shared):
        own = self.noise * random.normal(size=runs) + np.log(self.factor)
        own[random.random(runs) < self.tie_share] = 0
        errors = np.exp(self.luck * shared[0] + self.affinity * shared[1] + own)
        return Outcomes([False] * runs, [0] * runs, 1, test_error=errors, splits=np.arange(runs))


def draw_on_shared_splits(design, runs, random):
    shared = random.normal(size=(2, runs))
    return [
        [[model.draw(runs, random, shared) for model in side] for side in stratum]
        for stratum in design
    ]


USUAL = OnSplits(luck=1, noise=0.3)
DESIGNS = {
    "a pair": [([USUAL], [USUAL])],
    "a pair, with no luck in the splits": [([USUAL._replace(luck=0)],) * 2],
    "a pair, one ten times as noisy": [([USUAL], [USUAL._replace(noise=3)])],
    "a pair, with many ties": [([USUAL._replace(tie_share=0.7)],) * 2],
    "a pool of 5 that like the same splits": [([USUAL], [USUAL._replace(affinity=1)] * 5)],
    "a trend in 4 strata, likewise": [([USUAL], [USUAL._replace(affinity=1)])] * 4,
}


def power(runs, trials, seed):
    """The percentages that find a tenth less error, in pairs and without them."""
    random, found = np.random.default_rng(seed), []
    for _ in range(trials):
        design = [([USUAL], [USUAL._replace(factor=0.9)])]
        [[[baseline], [candidate]]] = draw_on_shared_splits(design, runs, random)
        paired = judge(baseline, candidate, at_planned_end=True)
        baseline.splits = candidate.splits = None
        unpaired = judge(baseline, candidate, at_planned_end=True)
        found.append([paired.finding == "better", unpaired.finding == "better"])
    return 100 * np.mean(found, axis=0)


def main():
    with ProcessPoolExecutor() as pool:
        jobs = {
            label: pool.submit(
                false_winners, design, Measure.TEST_ERROR, TRIALS, seed, draw_on_shared_splits
            )
            for seed, (label, design) in enumerate(DESIGNS.items())
        }
        print_table(
            ["Design", "Planned end", "Watched", "And runs added"],
            ((label, job.result()) for label, job in jobs.items()),
        )
    rows = ((f"{runs}", power(runs, TRIALS, runs)) for runs in (100, 500))
    print_table(["Runs", "Found in pairs", "Found without"], rows)


if __name__ == "__main__":
    main()
