"""Describes the progress of the runs in words, for both the app and the command line."""

from sessions.formats.numbers import amount, count, duration
from sessions.running.progress import Progress

COMPILING = "compiling the engine (first use only)"


def describe_pace(progress: Progress) -> str:
    """The number of workers and, once they are known, the runs per second and the time left."""
    if not progress.workers:
        return "waiting for workers"
    workers = count(progress.workers, "worker")
    if progress.runs_per_second is None or progress.seconds_left is None:
        return workers
    left = "until decided" if progress.is_deciding else f"{duration(progress.seconds_left)} left"
    return f"{workers}  {amount(progress.runs_per_second)} runs/s  {left}"
