"""Regression on tables, on one core: gptui beside pyoperon.

Both have the same functions, population, and generations, and no local search. Operon
works in single precision, and gptui in double. Operon also scales each output.
The argument is a Python that has pyoperon.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from gpengine import Experiment
from gpengine.problems.dataset import Dataset
from sessions import Session, run

MAX_NODES = 50
ROUNDS = {1_000: 20, 100_000: 2}


def table(rows):
    x = np.random.default_rng(1).uniform(-3, 3, (rows, 5))
    return x, np.sin(x[:, 0]) * x[:, 1] + x[:, 2] * x[:, 3] - np.exp(x[:, 4] / 3)


def run_gptui(x, y, seed):
    start = time.perf_counter()
    problem = Dataset.points(list("abcde"), "y", np.column_stack([x, y])).as_problem("table")
    problem["test_share"] = 0
    with Session.in_memory() as session:
        session.add([Experiment(name="a", problem=problem, max_size=MAX_NODES, runs=1)], seed)
        run(session, workers=1)
        size = session.details("a", 1).history["mean_size"][-1]
        return session.outcomes("a").cost.sum(), size, time.perf_counter() - start


def run_operon(x, y, seed):
    with NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, np.column_stack([x, y]))
        peer = Path(__file__).with_name("operon_peer.py")
        return json.loads(subprocess.check_output([sys.argv[1], "-P", peer, file.name, str(seed)]))


def main():
    run_gptui(*table(10), 0)
    print(
        "| Rows | pyoperon | Its final size | gptui | Its final size | Ratio |\n|--:"
        + "|--:" * 5
        + "|"
    )
    for rows, rounds in ROUNDS.items():
        x, y = table(rows)
        totals = np.zeros((2, 3))
        for seed in range(1, rounds + 1):
            for total, system in zip(totals, (run_operon, run_gptui), strict=True):
                total += system(x, y, seed)
        rates = totals[:, 0] / totals[:, 2]
        cells = (
            f"{rate:,.0f} | {size / rounds:.0f}"
            for rate, size in zip(rates, totals[:, 1], strict=True)
        )
        print(f"| {rows:,} | {' | '.join(cells)} | {rates[1] / rates[0]:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
