"""False winners when methods are ranked over problems, and what tuning saves and loses."""

from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np

from benchmarks.pools import print_table
from benchmarks.truths import RandomSearch, constant_hazard
from gpengine import Experiment
from gpengine.stats import Outcomes, RunModel, judge
from gpengine.stats.analysis import DEFAULT_ANALYSIS
from gpengine.stats.measures import DEFAULT_MEASURE
from gpengine.stats.problem_scores import score_problem
from gpengine.stats.racing import FIRST_LOOK, look_at, next_race_look
from gpengine.stats.rank_tests import rank_tests
from sessions import Session, Tuning, run

STUDIES, RACES, REAL_RUNS = 2_000, 300, 2_000


def log_normal_errors(problem, runs, random):
    return Outcomes([False] * runs, [0] * runs, 1, final_error=random.lognormal(problem, 1, runs))


def tied_errors(problem, runs, random):
    errors = random.poisson(3 + problem % 5, runs) + 1.0
    return Outcomes([False] * runs, [0] * runs, 1, final_error=errors)


def some_solved(problem, runs, random):
    return RandomSearch(50, 10, solved_below=10 ** -(3 + problem % 4)).draw(runs, random)


# The draw of any method's runs, and the numbers of methods, problems and runs.
EQUAL_METHODS = {
    "2 methods, 10 problems": (log_normal_errors, 2, 10, 10),
    "2 methods, 60 problems": (log_normal_errors, 2, 60, 10),
    "3 methods, 10 problems": (log_normal_errors, 3, 10, 30),
    "8 methods, 30 problems": (log_normal_errors, 8, 30, 10),
    "3 methods, 20 problems, tied errors": (tied_errors, 3, 20, 11),
    "3 methods, 20 problems, some solved": (some_solved, 3, 20, 20),
}


def false_winners(draw, methods, problems, runs, trials, seed):
    """The percentages of studies with a winner on problems like these, and on any of these."""
    random, found = np.random.default_rng(seed), []
    for _ in range(trials):
        rows = [
            [draw(problem, runs, random) for _ in range(methods)] for problem in range(problems)
        ]
        scores = [score_problem(row, DEFAULT_MEASURE, DEFAULT_ANALYSIS) for row in rows]
        tests = rank_tests(scores, DEFAULT_ANALYSIS.confidence)
        verdicts = (
            judge(row[0], other, at_planned_end=True, family_size=(methods - 1) * problems)
            for row in rows
            for other in row[1:]
        )
        has_win = any(verdict.finding in ("better", "worse") for verdict in verdicts)
        found.append([any(pair.differs for pair in tests.pairs), has_win])
    return 100 * np.mean(found, axis=0)


def spread_over(factor, members=18):
    """Their success efforts rise in equal steps, from the first's to `factor` times that."""
    return [constant_hazard(0.02 / it, 50) for it in np.geomspace(1, factor, members)]


def never_solved(factor, members=18):
    return [RandomSearch(50, 10, scale=it) for it in np.geomspace(1, factor, members)]


def real_sweep(problem, **lists):
    """Each member is a large experiment, to be resampled. The best comes first."""
    setups = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
    with Session.in_memory() as session:
        session.add(
            Experiment(name=f"{number}", problem=problem, runs=REAL_RUNS, **setup)
            for number, setup in enumerate(setups)
        )
        run(session)
        samples = [session.outcomes(name) for name in session.experiments]
    for sample in samples:
        sample.error_history = None  # It reads the session, which cannot go to another process.
    samples.sort(key=lambda sample: -sample.successes / sample.cost.sum())
    return list(map(RunModel.resampling, samples))


def race(models, cap, random):
    """The indexes of the survivors, and the runs that each member was given."""
    samples = [model.draw(cap, random) for model in models]
    left, given, runs = list(range(len(models))), np.zeros(len(models)), FIRST_LOOK
    while True:
        given[left] = runs
        entrants = [[samples[index].select(slice(runs))] for index in left]
        look = look_at(entrants, len(models), DEFAULT_MEASURE, DEFAULT_ANALYSIS)
        left = [left[index] for index in look.survivors]
        if look.is_settled or runs == cap:
            return left, given
        runs = next_race_look(runs, cap)


def tuning(models, trials, seed):
    """The percentages that keep the first and that it leads, the mean left, and the saving."""
    random = np.random.default_rng(seed)
    races = [race(models, Tuning().cap, random) for _ in range(trials)]
    used = sum(given.sum() for _, given in races)
    with_equal_shares = sum(given.max() * len(models) for _, given in races)
    kept, led, left = np.mean([[0 in left, left[0] == 0, len(left)] for left, _ in races], axis=0)
    return 100 * kept, 100 * led, left, with_equal_shares / used


def main():
    lists = {"population": [100, 200, 400], "tournament": [2, 4, 7]}
    sweeps = {
        "multiplexer-6, 18 real members": real_sweep(
            "multiplexer-6", **lists, subtree_mutation=[0, 0.1]
        ),
        "even-4-parity, 18 real members": real_sweep("even-4-parity", **lists, adfs=[False, True]),
        "18 efforts, over a factor of 10": spread_over(10),
        "54 efforts, over a factor of 10": spread_over(10, 54),
        "18 efforts, over a factor of 2": spread_over(2),
        "18 equal efforts": spread_over(1),
        "18 errors, over a factor of 10": never_solved(10),
    }
    with ProcessPoolExecutor() as pool:
        jobs = {
            label: pool.submit(false_winners, *design, STUDIES, seed)
            for seed, (label, design) in enumerate(EQUAL_METHODS.items())
        }
        rows = ((label, job.result()) for label, job in jobs.items())
        print_table(["Equal methods", "On problems like these", "On these problems"], rows)
        jobs = {
            label: pool.submit(tuning, models, RACES, seed)
            for seed, (label, models) in enumerate(sweeps.items())
        }
        rows = ((label, job.result()) for label, job in jobs.items())
        print_table(["Sweep", "Best kept", "Best leads", "Left", "Times fewer runs"], rows)


if __name__ == "__main__":
    main()
