"""Estimates how long some experiments would take, from a short trial that is not kept."""

import time
from collections.abc import Sequence
from statistics import fmean
from threading import Timer

from gpengine import Experiment
from gpengine.cancellation import Cancellation
from gpengine.settings.cost_ranges import individuals_range
from sessions.backends.engine import ENGINE

TRIAL_SECONDS = 0.15
TRIAL_RUNS = 20


def estimate_seconds(experiments: Sequence[Experiment], workers: int) -> float:
    """Estimate the wall-clock time. The first, middle and last experiments stand for the rest."""
    tried = dict.fromkeys(experiments[index] for index in (0, len(experiments) // 2, -1))
    seconds_per_individual = fmean(
        _seconds_per_run(setup) / individuals_range(setup).greatest for setup in tried
    )
    individuals = sum(setup.runs * individuals_range(setup).greatest for setup in experiments)
    return (
        seconds_per_individual
        * individuals
        / min(workers, sum(setup.runs for setup in experiments))
    )


def _seconds_per_run(experiment: Experiment) -> float:
    cancellation = Cancellation()
    batch = ENGINE.prepare(experiment, 0, range(TRIAL_RUNS), cancellation)
    timer = Timer(TRIAL_SECONDS, cancellation.cancel)
    timer.start()
    start = time.thread_time()
    seconds = batch.run().outcomes["cpu_seconds"]
    timer.cancel()
    if len(seconds):
        return float(seconds.mean())
    done = max(batch.individuals_so_far, 1)
    return (time.thread_time() - start) * individuals_range(experiment).greatest / done
