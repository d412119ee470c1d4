"""Individuals a second on one core: gptui beside DEAP, at the same settings.

The two take turns, so that a machine whose speed drifts treats them alike. gptui's time covers
the whole path of `gptui run`, the session file included, once the engine is loaded.
"""

import platform
import random
import tempfile
import time
from pathlib import Path

from benchmarks.deap_gp import DeapGp
from benchmarks.deap_problems import Ant, Boolean, ExampleAnt, Regression
from gpengine import Experiment
from sessions import Session, run

ROUNDS = 10
WORKLOADS = {
    Experiment(name="even-5-parity", problem="even-5-parity", runs=600): Boolean,
    Experiment(
        name="even-6-parity, ADFs [5, 5]", problem="even-6-parity", adfs=[5, 5], runs=250
    ): Boolean,
    Experiment(name="multiplexer-11", problem="multiplexer-11", runs=400): Boolean,
    Experiment(
        name="santa-fe-ant, as in DEAP's example", problem="santa-fe-ant", runs=100
    ): ExampleAnt,
    Experiment(name="santa-fe-ant, with DEAP tuned", problem="santa-fe-ant", runs=100): Ant,
    Experiment(name="quartic", problem="quartic", runs=500): Regression,
}


def run_gptui(experiment, seed, workers=1):
    with tempfile.TemporaryDirectory() as folder, Session.write(Path(folder) / "s") as session:
        session.add([experiment], seed)
        run(session, workers)
        return session.outcomes(experiment.name).cost.sum()


def run_deap(experiment, seed):
    random.seed(seed)
    return DeapGp(experiment, WORKLOADS[experiment](experiment, seed)).run()


def main():
    systems = {
        "deap": run_deap,
        "one": run_gptui,
        "two": lambda experiment, seed: run_gptui(experiment, seed, workers=2),
    }
    print(f"Python {platform.python_version()}, {platform.machine()}; {ROUNDS} rounds\n")
    print("| Workload | DEAP | gptui | Ratio | Two workers |\n|---|--:|--:|--:|--:|")
    for experiment in WORKLOADS:
        run_gptui(experiment.model_copy(update={"runs": 1}), seed=0)  # To load the engine.
        individuals, seconds = dict.fromkeys(systems, 0), dict.fromkeys(systems, 0.0)
        for seed in range(ROUNDS):
            for name, system in systems.items():
                start = time.perf_counter()
                individuals[name] += system(experiment, seed)
                seconds[name] += time.perf_counter() - start
        deap, one, two = (individuals[name] / seconds[name] for name in systems)
        print(
            f"| {experiment.name} | {deap:,.0f} | {one:,.0f} | {one / deap:,.0f}x "
            f"| {two / one:.2f}x one |",
            flush=True,
        )


if __name__ == "__main__":
    main()
