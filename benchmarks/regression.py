"""Regression on tables, on one core: gptui beside pyoperon.

Both have the same functions, population, and generations, and no local search. Operon
works in single precision, and gptui in double. Operon also scales each output.
"""

import time

import numpy as np
from pyoperon.sklearn import SymbolicRegressor

from gpengine import Experiment
from gpengine.problems.dataset import Dataset
from sessions import Session, run

# Operon's trees grow closer to their limit, so these give about the same sizes.
MOST_NODES, OPERON_NODES = 50, 28
ROUNDS = {1_000: 20, 100_000: 2}


def table(rows):
    x = np.random.default_rng(1).uniform(-3, 3, (rows, 5))
    return x, np.sin(x[:, 0]) * x[:, 1] + x[:, 2] * x[:, 3] - np.exp(x[:, 4] / 3)


def run_gptui(x, y, seed):
    problem = Dataset.points(list("abcde"), "y", np.column_stack([x, y])).as_problem("table")
    with Session.in_memory() as session:
        session.add([Experiment(name="a", problem=problem, max_size=MOST_NODES, runs=1)], seed)
        run(session, workers=1)
        return session.outcomes("a").cost.sum(), session.details("a", 1).history["mean_size"][-1]


def run_operon(x, y, seed):
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,sin,cos,exp,logabs,constant,variable",
        population_size=500,
        generations=50,
        tournament_size=7,
        crossover_probability=0.9,
        mutation_probability=0,
        max_length=OPERON_NODES,
        max_depth=17,
        objectives=["mae"],
        random_state=seed,
    ).fit(x, y)
    size = np.mean([each.Genotype.Length for each in model.individuals_[:500]])
    return model.stats_["evaluation_count"], size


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
                start = time.perf_counter()
                total += (*system(x, y, seed), time.perf_counter() - start)
        rates = totals[:, 0] / totals[:, 2]
        cells = (
            f"{rate:,.0f} | {size / rounds:.0f}"
            for rate, size in zip(rates, totals[:, 1], strict=True)
        )
        print(f"| {rows:,} | {' | '.join(cells)} | {rates[1] / rates[0]:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
