"""Fitness and hits by generation, averaged over runs."""

from collections.abc import Callable

import numpy as np

from gpengine.records import Records, is_known
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.means import t_interval


def _hits(history: Records) -> Records:
    return np.where(is_known(history["best_hits"]), history["best_hits"], np.nan)


SERIES: dict[str, Callable[[Records], Records]] = {
    "average_of_generation_fitness": lambda history: history["mean_fitness"],
    "best_of_generation_fitness": lambda history: history["best_fitness"],
    "best_of_run_fitness": lambda history: np.minimum.accumulate(history["best_fitness"]),
    "fitness_variance": lambda history: history["fitness_variance"],
    "average_of_generation_hits": lambda history: history["mean_hits"],
    "best_of_generation_hits": lambda history: _hits(history),
    "best_of_run_hits": lambda history: np.maximum.accumulate(_hits(history)),
    "mean_size": lambda history: history["mean_size"],
}


class MeanCurves:
    """Each of `SERIES` over all runs, which are added one at a time.

    A run that has ended keeps its last values, since dropping it would bias the curves.
    """

    def __init__(self, last_generation: int) -> None:
        self.running = np.zeros(last_generation + 1, np.int64)  # The runs that reach each.
        self._means, self._squares = np.zeros((2, len(SERIES), last_generation + 1))

    @np.errstate(over="ignore", invalid="ignore")  # Regression errors can be huge, or infinite.
    def add(self, history: Records) -> None:
        self.running[: len(history)] += 1
        values = np.array([series(history) for series in SERIES.values()], np.float64)
        values = values.take(np.arange(len(self.running)), axis=1, mode="clip")
        change = values - self._means  # Welford's update.
        self._means += change / self.running[0]
        self._squares += change * (values - self._means)

    def at(self, generation: int, confidence: float = CONFIDENCE) -> dict[str, Interval]:
        runs, tail = int(self.running[0]), tail_of(confidence)
        means = self._means[:, generation].tolist()
        variances = (self._squares[:, generation] / max(runs * (runs - 1), 1)).tolist()
        return {
            name: t_interval(mean if runs else np.nan, variance, runs - 1, tail)
            for name, mean, variance in zip(SERIES, means, variances, strict=True)
        }
