"""How often each 95% interval holds the true value, and how wide the default one is."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from math import log
from statistics import median

import numpy as np
from scipy.stats import binom

from benchmarks.truths import FORMULAS, HIDDEN_MINIMA, real_runs
from gpengine.stats import (
    Outcomes,
    computational_effort,
    efficiency_ratio,
    effort_difference,
    effort_ratio,
    success_difference,
    success_effort,
    success_effort_difference,
    success_effort_ratio,
)
from gpengine.stats.beta_ratios import beta_efficiency_ratio
from gpengine.stats.restarts import Restarts

TRIALS = 4_000
SIZES = (25, 100, 500, 5_000)
METHODS = ("strict", "robust", "wilson", "beta", "normal")
WIDTH = "width / `wilson`"


def one_experiment(model, runs, trials, seed):
    """Percent coverage by interval, and the median relative width where it is well founded."""
    random, truth = np.random.default_rng(seed), model.effort(Restarts())
    covered, widths = defaultdict(list), []
    for _ in range(trials):
        sample = model.draw(runs, random)
        efforts = {method: computational_effort(sample, method=method) for method in METHODS}
        for method, effort in efforts.items():
            covered[f"`{method}`"].append(truth in effort)
        covered["success effort"].append(model.success_effort in success_effort(sample))
        ours, theirs = efforts["strict"], efforts["wilson"]
        if runs >= 100 and 10 <= ours.successes < 0.9 * runs:
            widths.append(log(ours.high / ours.low) / log(theirs.high / theirs.low))
    return percentages(covered) | {WIDTH: median(widths) if widths else None}


def two_experiments(baseline, candidate, runs, trials, seed):
    random, covered = np.random.default_rng(seed), defaultdict(list)
    effort = baseline.effort(Restarts()) / candidate.effort(Restarts())
    cost = baseline.success_effort / candidate.success_effort
    efficiency = candidate.success_proportion / baseline.success_proportion
    differences = {
        effort_difference: baseline.effort(Restarts()) - candidate.effort(Restarts()),
        success_effort_difference: baseline.success_effort - candidate.success_effort,
    }
    for _ in range(trials):
        pair = baseline.draw(runs, random), candidate.draw(runs, random)
        covered["effort"].append(effort in effort_ratio(*pair))
        covered["success effort"].append(cost in success_effort_ratio(*pair))
        covered["efficiency"].append(efficiency in efficiency_ratio(*pair))
        covered["their differences"].append(
            [truth in difference(*pair) for difference, truth in differences.items()]
        )
        covered["effort, `robust`"].append(effort in effort_ratio(*pair, method="robust"))
        covered["effort, Beta"].append(effort in effort_ratio(*pair, method="beta"))
        covered["efficiency, Beta"].append(efficiency in beta_efficiency_ratio(*pair))
    return percentages(covered) | {
        "P's difference": of_success_difference(baseline, candidate, runs)
    }


def of_success_difference(baseline, candidate, runs):
    """This depends only on two counts, so its coverage is summed exactly, and not simulated."""

    def likely_samples(model):
        chances = binom.pmf(np.arange(runs + 1), runs, model.success_proportion)
        return [
            (chances[solved], Outcomes(np.arange(runs) < solved, np.zeros(runs), 1))
            for solved in np.flatnonzero(chances > 1e-7)
        ]

    truth = candidate.success_proportion - baseline.success_proportion
    return 100 * sum(
        p * q * (truth in success_difference(first, second))
        for (p, first), (q, second) in product(likely_samples(baseline), likely_samples(candidate))
    )


def percentages(covered):
    return {name: 100 * np.mean(hits, axis=0).min() for name, hits in covered.items()}


def print_table(pool, study, cells):
    """`cells` maps a row's label to the study's models."""
    keys = [(label, runs) for label in cells for runs in SIZES]
    jobs = [
        pool.submit(study, *cells[label], runs, TRIALS, seed)
        for seed, (label, runs) in enumerate(keys)
    ]
    headings = list(jobs[0].result())
    print(f"| Truth | Runs | {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) + 1)}")
    for (label, runs), job in zip(keys, jobs, strict=True):
        figures = (
            "" if value is None else f"{value:.{2 if name == WIDTH else 1}f}"
            for name, value in job.result().items()
        )
        print(f"| {label if runs == SIZES[0] else ''} | {runs:,} | {' | '.join(figures)} |")
    print(flush=True)


def main():
    models = FORMULAS | real_runs()
    names = list(models)
    # Each truth is put against itself and against another, so that unlike sides meet too.
    pairs = [(name, name) for name in names] + list(zip(names, names[3:] + names[:3], strict=True))
    pairs += [(name, other) for name in HIDDEN_MINIMA for other in (name, "ant-like")]
    models |= HIDDEN_MINIMA
    with ProcessPoolExecutor() as pool:
        print_table(pool, one_experiment, {name: [model] for name, model in models.items()})
        labelled = {f"{a} / {'itself' if a == b else b}": (models[a], models[b]) for a, b in pairs}
        print_table(pool, two_experiments, labelled)


if __name__ == "__main__":
    main()
