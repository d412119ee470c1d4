"""Replays finished runs from their seeds, to check that they come out as they were stored."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from gpengine import InputError
from gpengine.cancellation import Cancellation
from gpengine.machine.fingerprint import maths_fingerprint
from gpengine.records import ENGINE_VERSION, FinishedRuns
from sessions.backends.engine import ENGINE
from sessions.backends.threads import ThreadBackend
from sessions.experiments.additions import require_plugins
from sessions.experiments.stored import StoredExperiment
from sessions.session import Session
from sessions.storage.packing import StoredRun
from sessions.storage.run_comparison import PARTS, compare_parts

BATCH_RUNS = 20


def replay(session: Session, name: str, run: int) -> tuple[bool, str]:
    """Replay one run. Return whether it came out the same, and a sentence that says so.

    The outcome, the history and the best program are compared.
    """
    stored = session.experiments[name]
    stored.outcome_of(run)
    if stored.is_imported:
        raise InputError(f"{stored.name} was imported, so its runs cannot be replayed")
    if stored.engine_version != ENGINE_VERSION:
        return False, f"Run {run} comes from engine {stored.engine_version}, not from this one."
    [original], [replayed] = session.store.runs(stored, [run]), replay_runs(stored, [run])
    if not (difference := describe_difference(original, replayed)):
        return True, f"Run {run} replays exactly: the same outcome, history and best program."
    sentence = f"Run {run} {difference}."
    if has_other_maths(stored):
        sentence += " It was run with another maths library or processor, which can explain that."
    return False, sentence


def describe_difference(original: StoredRun, replayed: StoredRun) -> str | None:
    """Say which parts of a run its replay does not match, or return None if all do."""
    agreement = compare_parts(original, replayed)
    different = " and ".join(part for part in PARTS if not agreement.get(part))
    return f"does NOT replay: it gives another {different}" if different else None


def has_other_maths(stored: StoredExperiment) -> bool:
    """Whether sound runs of this experiment could come out differently on this machine."""
    return stored.settings.depends_on_maths and stored.maths != maths_fingerprint()


def replay_runs(stored: StoredExperiment, numbers: Iterable[int]) -> Iterator[StoredRun]:
    """Do these runs again, on all cores. Raise InputError if they cannot be done here."""
    if stored.is_imported:
        raise InputError("they were imported")
    if stored.engine_version != ENGINE_VERSION:
        raise InputError(f"they come from engine {stored.engine_version}, not from this one")
    require_plugins(stored.settings)
    cancellation = Cancellation()

    def run_batch(runs: range) -> FinishedRuns:
        return ENGINE.prepare(stored.settings, stored.seed, runs, cancellation).run()

    workers = ThreadBackend().slots(stored.settings)
    with ExitStack() as cleanup:
        pool = cleanup.enter_context(ThreadPoolExecutor(workers))
        cleanup.callback(cancellation.cancel)  # So that an interruption does not wait for the runs.
        for batch in pool.map(run_batch, _ranges(numbers, BATCH_RUNS), buffersize=2 * workers):
            for outcome, history, codes in zip(*batch[:3], strict=True):
                number = int(outcome["run"])
                yield StoredRun(number, outcome, history, codes, batch.fronts.get(number, []))


def _ranges(numbers: Iterable[int], longest: int) -> list[range]:
    """Group run numbers into consecutive ranges, each with at most `longest` runs."""
    ranges: list[range] = []
    for number in numbers:
        if ranges and ranges[-1].stop == number and len(ranges[-1]) < longest:
            ranges[-1] = range(ranges[-1].start, number + 1)
        else:
            ranges.append(range(number, number + 1))
    return ranges
