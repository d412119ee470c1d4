"""How often a verdict names a false winner, and how many runs "run until decided" takes."""

from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, median

import numpy as np

from benchmarks.truths import FORMULAS, real_runs
from gpengine.stats import Outcomes, RunModel, effort_ratio, judge
from gpengine.stats.interval import CONFIDENCE
from gpengine.stats.measures import Measure
from gpengine.stats.planning import runs_to_detect
from gpengine.stats.verdict import next_look

TRIALS = 1_000
PLANNED = 500
FIRST_LOOK = 50
CAP = 5_000
VARIANTS = 170


def names_a_winner(*pair, **options):
    return judge(*pair, **options).finding in ("better", "worse")


def watched(model, random, measure):
    """Two identical set-ups, looked at every 10 runs up to the planned end."""
    pair = model.draw(PLANNED, random), model.draw(PLANNED, random)
    return any(
        names_a_winner(*first(pair, runs), at_planned_end=runs == PLANNED, measure=measure)
        for runs in range(10, PLANNED + 1, 10)
    )


def until_decided(baseline, candidate, random, measure=Measure.EFFORT, cap=CAP):
    """The finding, and the runs a side that it took. The first look is a planned end."""
    pair, runs = (baseline.draw(cap, random), candidate.draw(cap, random)), FIRST_LOOK
    while True:
        verdict = judge(*first(pair, runs), at_planned_end=runs == FIRST_LOOK, measure=measure)
        if verdict.answers(measure) or runs == cap:
            return verdict.finding, runs
        runs = next_look(runs, cap)


def undecidable(model, random, measure):
    return until_decided(model, model, random, measure)[0] in ("better", "worse")


def many_variants(model, random, measure, variants=VARIANTS):
    baseline = model.draw(PLANNED, random)
    options = {"at_planned_end": True, "family_size": variants, "measure": measure}
    return any(
        names_a_winner(baseline, model.draw(PLANNED, random), **options) for _ in range(variants)
    )


def first(pair, runs):
    return [side.select(slice(runs)) for side in pair]


def false_winners(trial, model, measure, trials, seed):
    random = np.random.default_rng(seed)
    return 100 * fmean(trial(model, random, measure) for _ in range(trials))


def half_the_cost(model):
    ends = model.endings
    halved = Outcomes(
        ends.solved,
        ends.generation,
        ends.population // 2,
        cost=ends.cost / 2,
        greatest_cost=ends.greatest_cost / 2,
    )
    return RunModel(halved, model.chances)


def against_a_fixed_design(baseline, candidate, trials, seed):
    """The median runs until decided and the share found better; a fixed design's runs and power."""
    random = np.random.default_rng(seed)
    fixed = runs_to_detect(baseline, candidate, lambda _: 1 - CONFIDENCE, trials=4 * trials)
    power = fmean(
        effort_ratio(baseline.draw(fixed, random), candidate.draw(fixed, random)).low > 1
        for _ in range(trials)
    )
    results = [until_decided(baseline, candidate, random, cap=4 * CAP) for _ in range(trials)]
    findings, runs = zip(*results, strict=True)
    return median(runs), 100 * findings.count("better") / trials, fixed, 100 * power


def print_runs_needed(pool, models):
    print("| Truth | The candidate has | Median runs | Found better | Fixed design | Its power |")
    print("|---|---" + "|--:" * 4 + "|")
    jobs = {}
    for name, model in models.items():
        candidates = {"more successes": model.improved(2), "half the cost": half_the_cost(model)}
        for kind, candidate in candidates.items():
            jobs[name, kind] = pool.submit(against_a_fixed_design, model, candidate, TRIALS, 0)
    for labels, job in jobs.items():
        print("| {} | {} | {:,.0f} | {:.1f} | {:,} | {:.1f} |".format(*labels, *job.result()))


def print_false_winners(pool, models):
    print("| Truth | Measure | Watched | Until decided | Any of 170 |")
    print("|---|---" + "|--:" * 3 + "|")
    jobs = {
        (name, measure): [
            pool.submit(false_winners, trial, model, measure, TRIALS, seed)
            for trial in (watched, undecidable, many_variants)
        ]
        for seed, (name, model) in enumerate(models.items())
        for measure in (Measure.EFFORT, Measure.SUCCESS_EFFORT)
    }
    for (name, measure), row in jobs.items():
        figures = " | ".join(f"{job.result():.1f}" for job in row)
        print(f"| {name} | {measure.replace('_', ' ')} | {figures} |", flush=True)


def main():
    models = FORMULAS | real_runs()
    with ProcessPoolExecutor() as pool:
        print_runs_needed(pool, models)
        print(flush=True)
        print_false_winners(pool, models)


if __name__ == "__main__":
    main()
