"""Decides which runs to do next and how many at a time, and estimates the time left."""

import heapq
import time
from collections import deque
from dataclasses import dataclass

from gpengine.settings.experiment import Experiment
from sessions.backends.base import Task

# The runs have stalled if no batch ends for this long, and for this many times the longest so far.
STALL_SECONDS = 10
STALL_BATCHES = 4


@dataclass
class _RunQueue:
    experiment: Experiment
    seed: int
    waiting: deque[range]
    handed_out: int  # Runs saved earlier count too.
    done: int
    timed_runs: int = 0
    timed_seconds: float = 0.0
    order: int = 0

    def batch_size(self, seconds: float) -> int:
        """Return enough runs to fill the time, but no more than four times those timed so far."""
        if not self.timed_runs:
            return 1
        in_time = int(seconds * self.timed_runs / self.timed_seconds)
        return max(1, min(in_time, 4 * self.timed_runs))


class Schedule:
    """A queue of runs for each experiment, from which batches are taken in turn.

    The experiment that is least far along goes next, so that comparisons form early.
    """

    def __init__(self) -> None:
        self._queues: dict[str, _RunQueue] = {}
        self._turns: list[tuple[float, int, str]] = []
        self._longest_batch = self._last_done_at = 0.0

    def include(self, experiment: Experiment, seed: int, missing: list[range]) -> None:
        """Schedule an experiment's missing runs or, if it is known, those added since."""
        if queue := self._queues.get(experiment.name):
            had_turn = bool(queue.waiting)
            if added := range(queue.experiment.runs + 1, experiment.runs + 1):
                queue.waiting.append(added)
            queue.experiment = experiment
        else:
            had_turn, done = False, experiment.runs - sum(map(len, missing))
            queue = _RunQueue(experiment, seed, deque(missing), handed_out=done, done=done)
            queue.order = len(self._queues)
            self._queues[experiment.name] = queue
        if not had_turn:
            self._schedule_turn(queue)

    def next_task(self, seconds: float) -> Task | None:
        """Return a batch that should take about this long, or None if no runs are waiting."""
        while self._turns:
            queue = self._queues[heapq.heappop(self._turns)[2]]
            if queue.waiting:
                runs, size = queue.waiting.popleft(), queue.batch_size(seconds)
                if rest := runs[size:]:
                    queue.waiting.appendleft(rest)
                queue.handed_out += len(runs[:size])
                self._schedule_turn(queue)
                return Task(queue.experiment, queue.seed, runs[:size])
        return None

    def note_done(self, name: str, runs: int, seconds: float) -> None:
        """Record that a batch has finished, and how long it took."""
        queue = self._queues[name]
        queue.done += runs
        queue.timed_runs += runs
        queue.timed_seconds += seconds
        self._longest_batch = max(self._longest_batch, seconds)
        self._last_done_at = time.monotonic()

    def abandon(self, name: str) -> None:
        """Drop the remaining runs of an experiment that has failed."""
        queue = self._queues[name]
        queue.waiting.clear()
        queue.done = queue.experiment.runs

    def work_left(self) -> tuple[int, float] | None:
        """Return the runs left and one worker's seconds for them, or None if none are finishing."""
        queues = self._queues.values()
        paces = [queue.timed_seconds / queue.timed_runs for queue in queues if queue.timed_runs]
        if not paces or self._is_stalled():
            return None
        typical_pace = sum(paces) / len(paces)
        runs, seconds = 0, 0.0
        for queue in queues:
            left = max(queue.experiment.runs - queue.done, 0)
            pace = queue.timed_seconds / queue.timed_runs if queue.timed_runs else typical_pace
            runs, seconds = runs + left, seconds + left * pace
        return runs, seconds

    def _is_stalled(self) -> bool:
        waited = time.monotonic() - self._last_done_at
        return waited > max(STALL_SECONDS, STALL_BATCHES * self._longest_batch)

    def _schedule_turn(self, queue: _RunQueue) -> None:
        if queue.waiting:
            share = queue.handed_out / queue.experiment.runs
            heapq.heappush(self._turns, (share, queue.order, queue.experiment.name))
