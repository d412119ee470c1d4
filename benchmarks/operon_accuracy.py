"""Runs of pyoperon at its best settings for accuracy. This runs in pyoperon's own environment.

Each line of input names a .npy table with the target last, its number of training rows, and a seed.
Each line of output has the training and test R², the model's size and the CPU seconds.
"""

import json
import sys
import time

import numpy as np
from pyoperon.sklearn import SymbolicRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler


def run(table, training_rows, seed):
    table = StandardScaler().fit(table[:training_rows]).transform(table)
    sets = [
        (np.asfortranarray(rows[:, :-1]), rows[:, -1].copy())
        for rows in np.split(table, [training_rows])
    ]
    x, y = sets[0]
    # Operon chooses its model by description length, which needs the noise. This is not timed.
    forest = RandomForestRegressor(random_state=seed).fit(x, y)
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,sin,cos,constant,variable",
        objectives=["r2", "length"],
        population_size=500,
        max_length=50,
        optimizer_iterations=1,
        generations=100_000,
        max_evaluations=200_000,
        model_selection_criterion="minimum_description_length",
        uncertainty=[float(np.sqrt(np.mean((forest.predict(x) - y) ** 2)))],
        n_threads=1,
        random_state=seed,
    )
    start = time.process_time()
    model.fit(x, y)
    seconds = time.process_time() - start
    scores = [
        r2_score(y, np.nan_to_num(model.predict(x), posinf=1e30, neginf=-1e30)) for x, y in sets
    ]
    return [*map(float, scores), model.stats_["model_complexity"], seconds]


if __name__ == "__main__":
    for line in sys.stdin:
        file, training_rows, seed = json.loads(line)
        print(json.dumps(run(np.load(file), training_rows, seed)), flush=True)
