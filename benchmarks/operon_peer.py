"""One run of pyoperon. It has no build for Python 3.15, so this runs in an environment of its own.

The arguments are a .npy table with the target last, and a seed. It prints the individuals
evaluated, their final mean size and the seconds that the run took.
"""

import json
import sys
import time

import numpy as np
from pyoperon.sklearn import SymbolicRegressor

POPULATION = 500
# Operon's trees grow closer to their limit than gptui's, so this gives about the same sizes.
MAX_NODES = 28


def main():
    table, seed = np.load(sys.argv[1]), int(sys.argv[2])
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,sin,cos,exp,logabs,constant,variable",
        population_size=POPULATION,
        generations=50,
        tournament_size=7,
        crossover_probability=0.9,
        mutation_probability=0,
        max_length=MAX_NODES,
        max_depth=17,
        objectives=["mae"],
        random_state=seed,
    )
    start = time.perf_counter()
    model.fit(table[:, :-1], table[:, -1])
    seconds = time.perf_counter() - start
    size = np.mean([each.Genotype.Length for each in model.individuals_[:POPULATION]])
    print(json.dumps([model.stats_["evaluation_count"], size, seconds]))


if __name__ == "__main__":
    main()
