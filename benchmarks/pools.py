"""False winners among pools and trends, and how often a pooled interval holds the true ratio.

A design is a list of strata. Each has the models of one side's members, and of the other's.
"""

from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

import numpy as np

from benchmarks.coverage import SIZES
from benchmarks.truths import (
    FORMULAS,
    HIDDEN_MINIMA,
    RandomSearch,
    constant_hazard,
    half_the_cost,
    real_runs,
)
from gpengine.stats import Outcomes
from gpengine.stats.analysis import DEFAULT_ANALYSIS
from gpengine.stats.contrast import Contrast
from gpengine.stats.measures import Measure
from gpengine.stats.verdict import judge_strata

TRIALS = 1_000
COVERAGE_TRIALS = 2_000
LOOKS = (5, 10, 15, 20, 30, 40, 50, 65, 80, 100, 125, 150, 175, 200)  # The last is the planned end.
ADDED_LOOKS = (250, 300, 400, 500, 650, 800, 1000)


def against_themselves(models, members=1):
    return [([model] * members, [model] * members) for model in models]


SHORT_AND_LONG = [
    ([constant_hazard(chance, 5)], [constant_hazard(chance, 50)]) for chance in (0.002, 0.06)
]
ERRORS = [
    ([RandomSearch(50, 10, scale=scale)], [RandomSearch(50, generations, scale=scale)])
    for scale, generations in ((1, 10), (1e3, 30), (1e6, 5))
]


def designs(real):
    """In each, the two sides are equally good in every stratum."""
    ant, hidden = FORMULAS["ant-like"], list(HIDDEN_MINIMA.values())
    short, long = [constant_hazard(0.0005, 5)], [constant_hazard(0.0005, 50)]
    hazards = [constant_hazard(0.01, generations) for generations in (5, 10, 20, 35, 50)]
    return {
        "pool: short against long runs, on 2 problems": SHORT_AND_LONG,
        "pool: the 4 formulas": against_themselves(FORMULAS.values()),
        "pool: the 2 hidden minima": against_themselves(hidden),
        "pool: the 5 sets of runs": against_themselves(real.values()),
        "pool: 20 strata of rare success": against_themselves([FORMULAS["rare success"]] * 20),
        "pool: 40 lopsided strata of rare success": [(short, long)] * 40,
        "pool: 5 unlike members, one baseline": [([hazards[2]], hazards)],
        "trend: 3 values a side, in 1 stratum": against_themselves([ant], members=3),
        "trend: 2 run lengths a side, in 2 strata": [
            ([constant_hazard(it, 5), constant_hazard(it, 10)], [constant_hazard(it, 50)] * 2)
            for it in (0.002, 0.02)
        ],
    }


def draw(design, runs, random):
    return [
        [[model.draw(runs, random) for model in side] for side in stratum] for stratum in design
    ]


def first_runs(samples, runs):
    return [
        tuple(Outcomes.pooled([member.select(slice(runs)) for member in side]) for side in stratum)
        for stratum in samples
    ]


def false_winners(design, measure, trials, seed, draw=draw):
    """The percentages with a winner at the planned end, at any look up to it, and at any at all."""
    random, found = np.random.default_rng(seed), []
    for _ in range(trials):
        samples = draw(design, ADDED_LOOKS[-1], random)
        winners = {
            runs: judge_strata(first_runs(samples, runs), runs == LOOKS[-1], 1, measure).finding
            in ("better", "worse")
            for runs in LOOKS + ADDED_LOOKS
        }
        watched = any(winners[runs] for runs in LOOKS)
        found.append([winners[LOOKS[-1]], watched, any(winners.values())])
    return 100 * np.mean(found, axis=0)


def coverage(design, runs, trials, seed):
    """Each candidate's cost is halved, so the true success-effort ratio is 2 in every stratum."""
    random = np.random.default_rng(seed)
    design = [(theirs, list(map(half_the_cost, ours))) for theirs, ours in design]

    def covers():
        strata = first_runs(draw(design, runs, random), runs)
        return 2 in Contrast(strata, Measure.SUCCESS_EFFORT, DEFAULT_ANALYSIS).interval()

    return 100 * fmean(covers() for _ in range(trials))


def print_table(columns, rows):
    print(f"| {' | '.join(columns)} |\n|---{'|--:' * (len(columns) - 1)}|")
    for label, figures in rows:
        print(f"| {label} | {' | '.join(f'{each:.1f}' for each in figures)} |", flush=True)
    print()


def main():
    plain = designs(real_runs())
    questions = {label: (design, Measure.SUCCESS_EFFORT) for label, design in plain.items()}
    questions["pool: short against long runs, on efficiency"] = SHORT_AND_LONG, Measure.EFFICIENCY
    questions["pool: 3 scales of error, unequal budgets"] = ERRORS, Measure.FINAL_ERROR
    with ProcessPoolExecutor() as pool:
        jobs = {
            label: pool.submit(false_winners, *question, TRIALS, seed)
            for seed, (label, question) in enumerate(questions.items())
        }
        print_table(
            ["Design", "Planned end", "Watched", "And runs added"],
            ((label, job.result()) for label, job in jobs.items()),
        )
        rows = {
            label: [pool.submit(coverage, design, runs, COVERAGE_TRIALS, seed) for runs in SIZES]
            for seed, (label, design) in enumerate(plain.items())
        }
        print_table(
            ["Design", *(f"{runs:,} runs" for runs in SIZES)],
            ((label, [job.result() for job in row]) for label, row in rows.items()),
        )


if __name__ == "__main__":
    main()
