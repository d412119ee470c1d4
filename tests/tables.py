"""Made-up regression tables."""

import csv
from pathlib import Path

import numpy as np

from gpengine.problems.dataset import Dataset

HEADINGS = ["id", "Body mass (g)", "E", "species", "lambda", "stamp", "site", "a-b", "target"]


def noisy_problem(rows=120, noise=0.1, scale=1.0, shift=0.0, **settings):
    """y = a b + 2 sin(c), which no straight line fits."""
    random = np.random.default_rng(0)
    a, b, c = x = random.uniform(-2, 2, (3, rows))
    y = a * b + 2 * np.sin(c) + noise * random.normal(size=rows)
    table = np.vstack([x, y]).T * scale + shift
    return Dataset.points(["a", "b", "c"], "y", table).as_problem("noisy") | settings


def messy_rows(count, seed=0):
    """Rows with names, categories, a constant, unlike scales and awkward headings."""
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        mass, e, angle = (
            round(random.normal(4000, 800)),
            random.uniform(1e-4, 9e-4),
            random.normal(),
        )
        species, sex = str(random.choice(["Adelie", "Chin strap", "Gentoo"])), "FM"[number % 2]
        stamp = 1.7e9 + random.uniform(0, 1e4)
        target = 10 * mass * e + 9 * (species == "Gentoo") + 6 * (sex == "M") + 4 * np.sin(angle)
        target += (stamp - 1.7e9) / 1e3 + random.normal()
        values = f"P{number}", mass, e, species, sex, stamp, 7, angle, float(target)
        rows.append(dict(zip(HEADINGS, values, strict=True)))
    return rows


def save_rows(path, rows, headings=HEADINGS):
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, headings, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path
