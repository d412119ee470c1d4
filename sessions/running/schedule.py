"""Which runs to do next, how many at a time, and how long the rest will take."""

import heapq
import time
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from gpengine.experiment import Experiment

# A batch sets aside room for every generation that its runs could reach.
BATCH_GENERATIONS = 250_000
# The runs have stalled if no batch ends for this long, and for this many times the longest so far.
STALL_SECONDS = 10
STALL_BATCHES = 4


class Task(NamedTuple):
    experiment: Experiment
    seed: int
    runs: range


@dataclass
class _Backlog:
    experiment: Experiment
    seed: int
    waiting: deque[range]
    handed_out: int  # Runs saved earlier count too.
    done: int
    timed_runs: int = 0
    timed_seconds: float = 0.0
    order: int = 0

    def batch_size(self, seconds: float) -> int:
        """Enough runs to make the overhead small, growing no faster than the evidence."""
        if not self.timed_runs:
            return 1
        in_time = int(seconds * self.timed_runs / self.timed_seconds)
        in_memory = BATCH_GENERATIONS // (self.experiment.generations + 1)
        return max(1, min(in_time, in_memory, 4 * self.timed_runs))


class Schedule:
    """The experiment that is least far along goes next, so that comparisons form early."""

    def __init__(self) -> None:
        self._backlogs: dict[str, _Backlog] = {}
        self._turns: list[tuple[float, int, str]] = []
        self._longest_batch = self._last_done_at = 0.0

    def include(self, experiment: Experiment, seed: int, missing: list[range]) -> None:
        """Take on an experiment's missing runs or, if it is known, those added since."""
        if backlog := self._backlogs.get(experiment.name):
            had_turn = bool(backlog.waiting)
            if added := range(backlog.experiment.runs + 1, experiment.runs + 1):
                backlog.waiting.append(added)
            backlog.experiment = experiment
        else:
            had_turn, done = False, experiment.runs - sum(map(len, missing))
            backlog = _Backlog(experiment, seed, deque(missing), handed_out=done, done=done)
            backlog.order = len(self._backlogs)
            self._backlogs[experiment.name] = backlog
        if not had_turn:
            self._queue(backlog)

    def next_task(self, seconds: float) -> Task | None:
        while self._turns:
            backlog = self._backlogs[heapq.heappop(self._turns)[2]]
            if backlog.waiting:
                runs, size = backlog.waiting.popleft(), backlog.batch_size(seconds)
                if rest := runs[size:]:
                    backlog.waiting.appendleft(rest)
                backlog.handed_out += len(runs[:size])
                self._queue(backlog)
                return Task(backlog.experiment, backlog.seed, runs[:size])
        return None

    def note_done(self, name: str, runs: int, seconds: float) -> None:
        backlog = self._backlogs[name]
        backlog.done += runs
        backlog.timed_runs += runs
        backlog.timed_seconds += seconds
        self._longest_batch = max(self._longest_batch, seconds)
        self._last_done_at = time.monotonic()

    def abandon(self, name: str) -> None:
        backlog = self._backlogs[name]
        backlog.waiting.clear()
        backlog.done = backlog.experiment.runs

    def work_left(self) -> tuple[int, float] | None:
        """The runs left and the seconds that one worker would need, while runs are finishing."""
        backlogs = self._backlogs.values()
        paces = [each.timed_seconds / each.timed_runs for each in backlogs if each.timed_runs]
        if not paces or self._is_stalled():
            return None
        typical_pace = sum(paces) / len(paces)
        runs, seconds = 0, 0.0
        for each in backlogs:
            left = max(each.experiment.runs - each.done, 0)
            pace = each.timed_seconds / each.timed_runs if each.timed_runs else typical_pace
            runs, seconds = runs + left, seconds + left * pace
        return runs, seconds

    def _is_stalled(self) -> bool:
        waited = time.monotonic() - self._last_done_at
        return waited > max(STALL_SECONDS, STALL_BATCHES * self._longest_batch)

    def _queue(self, backlog: _Backlog) -> None:
        if backlog.waiting:
            share = backlog.handed_out / backlog.experiment.runs
            heapq.heappush(self._turns, (share, backlog.order, backlog.experiment.name))
