"""How long some experiments would take, judged from a short trial that is not kept."""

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
    """The first, the middle and the last stand for the rest."""
    tried = dict.fromkeys(experiments[each] for each in (0, len(experiments) // 2, -1))
    pace = fmean(_seconds_a_run(each) / individuals_range(each).greatest for each in tried)
    work = sum(each.runs * individuals_range(each).greatest for each in experiments)
    return pace * work / min(workers, sum(e.runs for e in experiments))


def _seconds_a_run(experiment: Experiment) -> float:
    batch = ENGINE.prepare(experiment, 0, range(TRIAL_RUNS), cancellation := Cancellation())
    timer = Timer(TRIAL_SECONDS, cancellation.cancel)
    timer.start()
    start, seconds = time.thread_time(), batch.run().outcomes["cpu_seconds"]
    timer.cancel()
    if len(seconds):
        return float(seconds.mean())
    done = max(batch.individuals_so_far, 1)
    return (time.thread_time() - start) * individuals_range(experiment).greatest / done
