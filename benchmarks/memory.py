"""Peak memory of `gptui run` with one worker, on the largest kinds of run."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from sessions import Session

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


def measure(settings, folder):
    study, session = folder / "study.toml", folder / "memory.gpsession"
    study.write_text(f'[[experiment]]\nname = "large"\nruns = 3\n{settings}\n')
    command = [sys.executable, "-m", "tui", "run", session, "--study", study, "--workers", "1"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    with Session.read(session) as opened:
        runs = opened.experiments["large"].runs
    rate = runs["individuals"].sum() / runs["cpu_seconds"].sum()
    return f"{runs['generation'].max():,} | {usage.ru_maxrss // 1024:,} | {rate:,.0f}"


if __name__ == "__main__":
    print("| Workload | Last generation | Peak MB | Individuals a second |\n|---|--:|--:|--:|")
    for name, settings in WORKLOADS.items():
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {name} | {measure(settings, Path(folder))} |", flush=True)
