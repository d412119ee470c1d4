"""The true distributions that the simulation studies draw experiments from."""

from math import ceil, floor

import numpy as np
from scipy.stats import lognorm, norm

from gpengine import Experiment
from gpengine.stats import Outcomes, RunModel
from sessions import Session, run

POPULATION = 500
GENERATIONS = np.arange(51)
REAL_RUNS = 5_000


def curve(proportions):
    return RunModel.of_curve(proportions, POPULATION)


def log_normal(ceiling, mu, sigma):
    return ceiling * lognorm.cdf(GENERATIONS, sigma, scale=np.exp(mu))


FORMULAS = {
    "ant-like": curve(log_normal(0.15, 2.4, 0.75)),
    "rare success": curve(log_normal(0.05, 3, 0.7)),
    "flat I(i)": curve(1 - np.exp(-0.002 * (GENERATIONS + 1))),
    "1,000 generations": curve(0.2 * norm.cdf((np.arange(1001) - 150) / 50)),
}

# The least effort is at generation 0, where most experiments see no success.
HIDDEN_MINIMA = {
    "hidden minimum, P(0) = 0.005": curve(0.005 + log_normal(0.05, 3, 0.7)),
    "hidden minimum, P(0) = 0.02": curve(0.02 + log_normal(0.3, 3.2, 0.4)),
}

REAL = {
    "even-4 runs": ({"problem": "even-4-parity"}, "individuals"),
    "even-3 runs (98% solved)": ({"problem": "even-3-parity"}, "individuals"),
    "figure 8.3 runs (99.9% solved)": (
        {"problem": {"name": "even-4-parity", "first_cases": 4}, "adfs": True},
        "individuals",
    ),
    "staged runs, adjusted cost": (
        {
            "problem": "even-4-parity",
            "adfs": True,
            "stages": [{"cases": 5, "generations": 10}, {"cases": 11, "generations": 20}],
        },
        "adjusted",
    ),
    "hidden minimum, runs of 10 individuals": (
        {
            "problem": "majority-3",
            "population": 10,
            "generations": 200,
            "tournament": 1,
            "crossover": 0.8,
            "subtree_mutation": 0.2,
        },
        "individuals",
    ),
}


def constant_hazard(chance, generations):
    """Its success effort does not depend on how many generations it is given."""
    return curve(1 - (1 - chance) ** np.arange(1, generations + 2))


def half_the_cost(model):
    ends = model.endings
    halved = Outcomes(
        ends.solved,
        ends.generation,
        ends.population // 2,
        cost=ends.cost / 2,
        greatest_cost=ends.greatest_cost / 2,
        least_cost=ends.least_cost / 2,
    )
    return RunModel(halved, model.chances)


class RandomSearch:
    """Each individual has a uniform error, so at equal cost all random searches are alike."""

    def __init__(self, population, generations, solved_below=0.0, scale=1.0):
        self.population, self.generations = population, generations
        self.solved_below, self.scale = solved_below, scale

    def draw(self, runs, random):
        bests = random.beta(1, self.population, (runs, self.generations + 1))
        least = np.minimum.accumulate(bests, axis=1)
        ends = np.minimum((least >= self.solved_below).sum(axis=1), self.generations)
        final = least[np.arange(runs), ends]
        return Outcomes(
            final < self.solved_below,
            ends,
            self.population,
            greatest_cost=self.population * (self.generations + 1),
            final_error=self.scale * final,
            error_history=lambda chosen, cost: self.errors_at(least[chosen], cost),
        )

    def errors_at(self, least, cost):
        generations = min(cost / self.population, self.generations + 1)
        padded = np.column_stack([np.full(len(least), np.inf), least])
        return self.scale * padded[:, [floor(generations), ceil(generations)]].T


def real_runs():
    """Each is a large experiment, to be resampled."""
    with Session.in_memory() as session:
        session.add(
            Experiment(name=name, runs=REAL_RUNS, **setup) for name, (setup, _) in REAL.items()
        )
        run(session)
        samples = {name: session.outcomes(name, cost) for name, (_, cost) in REAL.items()}
    for sample in samples.values():
        sample.error_history = None  # It reads the session, which cannot go to another process.
    return {name: RunModel.resampling(sample) for name, sample in samples.items()}
