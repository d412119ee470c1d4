"""Fitness and hits by generation, averaged over runs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from gpengine.records import Records
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.means import t_interval

SERIES: dict[str, Callable[[Records], Records]] = {
    "average_of_generation_fitness": lambda history: history["mean_fitness"],
    "best_of_generation_fitness": lambda history: history["best_fitness"],
    "best_of_run_fitness": lambda history: np.minimum.accumulate(history["best_fitness"]),
    "fitness_variance": lambda history: history["fitness_variance"],
    "average_of_generation_hits": lambda history: history["mean_hits"],
    "best_of_generation_hits": lambda history: history["best_hits"],
    "best_of_run_hits": lambda history: np.maximum.accumulate(history["best_hits"]),
    "mean_size": lambda history: history["mean_size"],
}


@dataclass(frozen=True)
class MeanCurves:
    """For each generation: the runs that reach it, and each of `SERIES` over all runs."""

    running: list[int]
    series: dict[str, list[Interval]]


def mean_curves(
    histories: Iterable[Records], last_generation: int, *, confidence: float = CONFIDENCE
) -> MeanCurves:
    """A run that has ended keeps its last values, since dropping it would bias the curves."""
    generations = np.arange(last_generation + 1)
    running, runs = np.zeros(len(generations), np.int64), 0
    means, squares = np.zeros((2, len(SERIES), len(generations)))
    for runs, history in enumerate(histories, start=1):
        running[: len(history)] += 1
        values = np.array([series(history) for series in SERIES.values()], np.float64)
        values = values.take(generations, axis=1, mode="clip")
        # Welford's update, which holds only one run at a time.
        change = values - means
        means += change / runs
        squares += change * (values - means)
    if not runs:
        return MeanCurves([], {name: [] for name in SERIES})

    tail, variances = tail_of(confidence), squares / max(runs - 1, 1) / runs
    return MeanCurves(
        running.tolist(),
        {
            name: [t_interval(m, v, runs - 1, tail) for m, v in zip(centres, spreads, strict=True)]
            for name, centres, spreads in zip(
                SERIES, means.tolist(), variances.tolist(), strict=True
            )
        },
    )
