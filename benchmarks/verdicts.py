"""How often a verdict names a false winner, and how many runs "run until decided" takes."""

from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, median

import numpy as np

from benchmarks.truths import FORMULAS, HIDDEN_MINIMA, RandomSearch, half_the_cost, real_runs
from gpengine.stats import judge, success_effort_ratio
from gpengine.stats.interval import CONFIDENCE
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.planning import runs_to_detect
from gpengine.stats.verdict import next_look

TRIALS = 1_000
EFFORT_TRIALS = 300  # The effort ratio is slow to judge, and its rate is far below the limit.
PLANNED = 500
FIRST_LOOK = 50
CAP = 5_000
VARIANTS = 170
RANDOM_SEARCHES = {
    "500 x 21, both": (RandomSearch(500, 20, 2e-5), RandomSearch(500, 20, 2e-5)),
    "500 x 21, both, with 0.5% solved": (RandomSearch(500, 20, 5e-7), RandomSearch(500, 20, 5e-7)),
    "500 x 21 and 500 x 201": (RandomSearch(500, 20, 2e-5), RandomSearch(500, 200, 2e-5)),
    "50 x 19 and 500 x 11": (RandomSearch(50, 18, 2e-5), RandomSearch(500, 10, 2e-5)),
}


def names_a_winner(*pair, **options):
    return judge(*pair, **options).finding in ("better", "worse")


def watched(model, random, measure, other=None):
    """Two equally good set-ups, looked at every 10 runs up to the planned end."""
    pair = model.draw(PLANNED, random), (other or model).draw(PLANNED, random)
    return any(
        names_a_winner(*first(pair, runs), at_planned_end=runs == PLANNED, measure=measure)
        for runs in range(10, PLANNED + 1, 10)
    )


def until_decided(baseline, candidate, random, measure=DEFAULT_MEASURE, cap=CAP):
    """The verdict, and the runs a side that it took. The first look is a planned end."""
    pair, runs = (baseline.draw(cap, random), candidate.draw(cap, random)), FIRST_LOOK
    while True:
        verdict = judge(*first(pair, runs), at_planned_end=runs == FIRST_LOOK, measure=measure)
        if verdict.answers(measure) or runs == cap:
            return verdict, runs
        runs = next_look(runs, cap)


def undecidable(model, random, measure):
    return until_decided(model, model, random, measure)[0].finding in ("better", "worse")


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


def at_equal_cost(baseline, candidate, measure, trials, seed):
    """The percentage with a winner, when two random searches are watched up to the planned end."""
    random = np.random.default_rng(seed)
    return 100 * fmean(watched(baseline, random, measure, candidate) for _ in range(trials))


def against_a_fixed_design(baseline, candidate, trials, seed):
    """Running until decided, beside the smallest fixed design, when the true ratio is 2."""
    random = np.random.default_rng(seed)
    fixed = runs_to_detect(
        baseline, candidate, lambda _: 1 - CONFIDENCE, DEFAULT_MEASURE, trials=4 * trials
    )
    power = fmean(
        success_effort_ratio(baseline.draw(fixed, random), candidate.draw(fixed, random)).low > 1
        for _ in range(trials)
    )
    results = [until_decided(baseline, candidate, random) for _ in range(trials)]
    winners = [verdict for verdict, _ in results if verdict.finding == "better"]
    return {
        "Median runs": median(runs for _, runs in results),
        "Found better": 100 * len(winners) / trials,
        "Quoted limits cover": 100 * fmean(2 in verdict.guarded for verdict in winners),
        "Plain limits cover": 100 * fmean(2 in verdict.interval for verdict in winners),
        "Fixed design": fixed,
        "Its power": 100 * power,
    }


def print_runs_needed(pool, models):
    jobs = {}
    for name, model in models.items():
        candidates = {
            "more successes": model.improved(2, measure=DEFAULT_MEASURE),
            "half the cost": half_the_cost(model),
        }
        for kind, candidate in candidates.items():
            jobs[name, kind] = pool.submit(against_a_fixed_design, model, candidate, TRIALS, 0)
    headings = next(iter(jobs.values())).result()
    print(f"| Truth | The candidate has | {' | '.join(headings)} |\n|---|---{'|--:' * 6}|")
    row = "| {} | {} | {:,.0f} | {:.1f} | {:.1f} | {:.1f} | {:,} | {:.1f} |"
    for labels, job in jobs.items():
        print(row.format(*labels, *job.result().values()), flush=True)


def print_false_winners(pool, models):
    print("| Truth | Measure | Watched | Until decided | Any of 170 |")
    print("|---|---" + "|--:" * 3 + "|")
    jobs = {
        (name, measure): [
            pool.submit(false_winners, trial, model, measure, trials, seed)
            for trial in (watched, undecidable, many_variants)
        ]
        for seed, (name, model) in enumerate(models.items())
        for measure, trials in ((Measure.SUCCESS_EFFORT, TRIALS), (Measure.EFFORT, EFFORT_TRIALS))
    }
    for (name, measure), row in jobs.items():
        figures = " | ".join(f"{job.result():.1f}" for job in row)
        print(f"| {name} | {measure.replace('_', ' ')} | {figures} |", flush=True)


def print_equal_cost(pool):
    measures = (Measure.SUCCESS_EFFORT, Measure.EFFICIENCY, Measure.FINAL_ERROR)
    print("| Population x generations | Success effort | Efficiency | Final error |")
    print("|---" + "|--:" * 3 + "|")
    jobs = {
        label: [pool.submit(at_equal_cost, *pair, each, TRIALS, seed) for each in measures]
        for seed, (label, pair) in enumerate(RANDOM_SEARCHES.items())
    }
    for label, row in jobs.items():
        print(f"| {label} | {' | '.join(f'{job.result():.1f}' for job in row)} |", flush=True)


def main():
    models = FORMULAS | HIDDEN_MINIMA | real_runs()
    with ProcessPoolExecutor() as pool:
        print_equal_cost(pool)
        print()
        print_runs_needed(pool, models)
        print()
        print_false_winners(pool, models)


if __name__ == "__main__":
    main()
