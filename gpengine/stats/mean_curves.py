"""Fitness and hits by generation, averaged over runs."""

from collections.abc import Callable, Sequence

import numpy as np

from gpengine.records import Array, is_known
from gpengine.sampling import sampled_generations
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.means import t_interval


def _hits(history: Array) -> Array:
    return np.where(is_known(history["best_hits"]), history["best_hits"], np.nan)


SERIES: dict[str, Callable[[Array], Array]] = {
    "average_of_generation_fitness": lambda history: history["mean_fitness"],
    "best_of_generation_fitness": lambda history: history["best_fitness"],
    "best_of_run_fitness": lambda history: np.minimum.accumulate(history["best_fitness"], axis=1),
    "fitness_variance": lambda history: history["fitness_variance"],
    "average_of_generation_hits": lambda history: history["mean_hits"],
    "best_of_generation_hits": lambda history: _hits(history),
    "best_of_run_hits": lambda history: np.maximum.accumulate(_hits(history), axis=1),
    "mean_size": lambda history: history["mean_size"],
}


class MeanCurves:
    """The mean of each of `SERIES` by generation, over runs that are added a few at a time.

    A run that has ended keeps its last values, since dropping it would bias the curves.
    """

    def __init__(self, last_generation: int) -> None:
        self.generations = sampled_generations(last_generation)
        self.running = np.zeros(len(self.generations), np.int64)  # The runs that reach each.
        self._means, self._squares = np.zeros((2, len(SERIES), len(self.generations)))

    @np.errstate(over="ignore", invalid="ignore")  # Regression errors can be huge, or infinite.
    def add(self, *histories: Array) -> None:
        """Add runs' histories to the means. Generations count from each history's first row."""
        if not histories:
            return
        table = _as_table(histories)
        generations = table["generation"] - table["generation"][:, :1]
        self.running += (self.generations <= generations[:, -1:]).sum(axis=0)
        rows_so_far = [recorded.searchsorted(self.generations, "right") for recorded in generations]
        latest = np.array(rows_so_far) - 1
        values = np.array(
            [np.take_along_axis(series(table), latest, axis=1) for series in SERIES.values()],
            np.float64,
        )
        # Chan's update. The first run is taken off, so that equal values have exactly no spread.
        offsets = values - values[:, :1]
        change = values[:, 0] + offsets.mean(axis=1) - self._means
        share = len(histories) / self.running[0]
        self._means += change * share
        self._squares += len(histories) * (offsets.var(axis=1) + (1 - share) * change**2)

    def at(self, generation: int, confidence: float = CONFIDENCE) -> dict[str, Interval]:
        """The mean of each series at a generation, with Student's t interval."""
        runs, tail = int(self.running[0]), tail_of(confidence)
        place = self.generations.searchsorted(generation, "right") - 1
        means = self._means[:, place].tolist()
        variances = (self._squares[:, place] / max(runs * (runs - 1), 1)).tolist()
        return {
            name: t_interval(mean if runs else np.nan, variance, runs - 1, tail)
            for name, mean, variance in zip(SERIES, means, variances, strict=True)
        }


def _as_table(histories: Sequence[Array]) -> Array:
    """A row for each history. A shorter one has its last entry repeated."""
    lengths = np.array(list(map(len, histories)))
    within = np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
    # Joining the bytes is many times quicker than concatenating records.
    joined = np.frombuffer(b"".join(history.tobytes() for history in histories), histories[0].dtype)
    return joined.take((np.cumsum(lengths) - lengths)[:, None] + within)
