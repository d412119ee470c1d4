"""Peak memory of `gptui run` with one worker, on the largest kinds of run."""

import tempfile
import time
from pathlib import Path

import numpy as np

from sessions import Session
from tests.processes import GPTUI, peak_megabytes

WORKLOADS = {
    "multiplexer-20": 'problem = "multiplexer-20"',
    "even-7-parity, 2,000 generations": 'problem = "even-7-parity"\ngenerations = 2000',
    "even-9-parity, ADFs, 2,000 generations": 'problem = "even-9-parity"\nadfs = true\n'
    "generations = 2000",
    "multiplier-4, 2,000 generations": 'problem = "multiplier-4"\ngenerations = 2000',
    "the ant in 300 steps, 2,000 generations": 'problem = { name = "santa-fe-ant", steps = 300 }\n'
    "generations = 2000",
    "keijzer-6, 2,000 generations": 'problem = "keijzer-6"\ngenerations = 2000',
    "korns-12": 'problem = "korns-12"',
}
TABLE = 'problem = { file = "table.csv" }\nrepresentation = "%s"'
TABLES = [(1_000, "multi-gene"), (10_000, "multi-gene"), (100_000, "multi-gene"), (100_000, "tree")]


def save_table(path, rows):
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, 20))
    y = x[:, 0] * np.sin(x[:, 1]) + x[:, 2] ** 3 / 7 + random.normal(size=rows) / 10
    np.savetxt(path, np.c_[x, y], fmt="%.6g", delimiter=",")


def measure(settings, folder):
    study, session = folder / "study.toml", folder / "memory.gpsession"
    study.write_text(f'[[experiment]]\nname = "large"\nruns = 3\n{settings}\n')
    start = time.perf_counter()
    peak = peak_megabytes(*GPTUI, "run", session, "--study", study, "--workers", 1)
    seconds = time.perf_counter() - start
    with Session.read(session) as opened:
        runs = opened.experiments["large"].runs
    rate = runs["individuals"].sum() / runs["cpu_seconds"].sum()
    return f"{runs['generation'].max():,} | {peak:,} | {rate:,.0f} | {seconds:.1f}"


if __name__ == "__main__":
    print("| Workload | Last generation | Peak MB | Individuals a second | Seconds in all |")
    print("|---" + "|--:" * 4 + "|")
    for name, settings in WORKLOADS.items():
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {name} | {measure(settings, Path(folder))} |", flush=True)
    for rows, representation in TABLES:
        with tempfile.TemporaryDirectory() as folder:
            save_table(Path(folder, "table.csv"), rows)
            figures = measure(TABLE % representation, Path(folder))
            print(f"| {representation}, {rows:,} rows of 20 inputs | {figures} |", flush=True)
