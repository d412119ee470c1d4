"""Accuracy on real tables and on formulas with no noise: gptui's defaults beside pyoperon.

The arguments are a Python that has pyoperon, and folders of tables with a column `target`. The two
systems take turns on one core, and run i of each has the same split.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy import cos, exp, log, pi, sin, sqrt

from gpengine import Experiment
from gpengine.problems.dataset import Dataset
from sessions import Session, read_problem, run

SPLITS, FORMULA_ROWS = 20, 400
# Each with the range of its inputs. The first six are laws of physics, and the rest GP benchmarks.
FORMULAS = {
    "gravity": (lambda a, b, r: a * b / r**2, 1, 5),
    "normal density": (lambda x, s: exp(-((x / s) ** 2) / 2) / (sqrt(2 * pi) * s), 1, 3),
    "distance": (lambda a, b, c, d: sqrt((a - b) ** 2 + (c - d) ** 2), 1, 5),
    "torque": (lambda r, f, t: r * f * sin(t), 0, 5),
    "lens": (lambda a, b, n: 1 / (1 / a + n / b), 1, 5),
    "gas work": (lambda n, t, a, b: n * t * log(b / a), 1, 5),
    "nguyen-4": (lambda x: x**6 + x**5 + x**4 + x**3 + x**2 + x, -1, 1),
    "keijzer-12": (lambda x, y: x**4 - x**3 + y**2 / 2 - y, -3, 3),
    "keijzer-13": (lambda x, y: 6 * sin(x) * cos(y), -3, 3),
    "friedman-1": (
        lambda a, b, c, d, e: 10 * sin(pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e,
        0,
        1,
    ),
}


def formula_problem(name):
    formula, low, high = FORMULAS[name]
    inputs = formula.__code__.co_varnames
    x = np.random.default_rng(1).uniform(low, high, (len(inputs), FORMULA_ROWS))
    return Dataset.points(inputs, "target", np.vstack([x, formula(*x)]).T).as_problem(name)


def run_gptui(problem):
    """For each run: the training and test R², the size, the CPU seconds and a linear fit's R²."""
    start = time.process_time()
    with TemporaryDirectory() as folder, Session.write(Path(folder, "s.gpsession")) as session:
        session.add([Experiment(name="default", problem=problem, runs=SPLITS)])
        run(session, workers=1)
        runs = session.experiments["default"].runs
    seconds = np.full(SPLITS, (time.process_time() - start) / SPLITS)
    return np.column_stack(
        [runs["train_r2"], runs["test_r2"], runs["best_size"], seconds, runs["linear_test_r2"]]
    )


def run_operon(problem, folder, peer):
    definition, results = Experiment(name="operon", problem=problem).problem.definition, []
    for number in range(1, SPLITS + 1):
        np.save(file := f"{folder}/table.npy", definition.table(0, number).T)
        print(json.dumps([file, definition.cases, number]), file=peer.stdin, flush=True)
        results.append(json.loads(peer.stdout.readline()))
    return np.array(results)


def print_row(label, ours, theirs):
    accuracy = f"{ours[4]:.3f} | {theirs[1]:.3f} | {ours[1]:.3f}"
    costs = f"{theirs[2]:.0f} | {ours[2]:.0f} | {theirs[3]:.2f} | {ours[3]:.3f}"
    print(f"| {label} | {accuracy} | {costs} |", flush=True)


def compare_on_tables(files, folder, peer):
    print("| Table | Linear | Operon | gptui | Operon's size | Ours | Operon's s | Ours |")
    print("|---" + "|--:" * 7 + "|")
    medians = []
    for file in files:
        problem = read_problem(file, kind="regression")
        sides = run_gptui(problem), run_operon(problem, folder, peer)
        medians.append([np.median(side, axis=0) for side in sides])
        print_row(problem["name"].partition("@")[0], *medians[-1])
    print_row("**Mean**", *(np.mean(side, axis=0) for side in zip(*medians, strict=True)))
    print()


def compare_on_formulas(folder, peer):
    """Runs that reach R² 0.999 on the training rows, and on the test rows."""
    print("| Formula | Operon | gptui | gptui, `threshold = 0` |\n|---" + "|--:" * 3 + "|")
    for name in FORMULAS:
        problem = formula_problem(name)
        to_the_end = problem | {"threshold": 0}
        sides = run_operon(problem, folder, peer), run_gptui(problem), run_gptui(to_the_end)
        counts = ("{}, {}".format(*(side[:, :2] >= 0.999).sum(axis=0)) for side in sides)
        print(f"| {name} | {' | '.join(counts)} |", flush=True)


def main(python, *folders):
    command = [python, "-P", Path(__file__).with_name("operon_accuracy.py")]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer,
    ):
        run_gptui(formula_problem("lens"))  # To load the engine.
        for tables in folders:
            compare_on_tables(sorted(Path(tables).glob("*.tsv.gz")), folder, peer)
        compare_on_formulas(folder, peer)


if __name__ == "__main__":
    main(*sys.argv[1:])
