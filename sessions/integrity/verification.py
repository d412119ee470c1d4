"""Checks everything that a session file holds, and repairs what a replay can restore."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from os import PathLike

import numpy as np

from gpengine import InputError
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import count
from sessions.integrity.damage import (
    CheckResult,
    Status,
    TolerantSession,
    damaged_runs,
    describe_runs,
    every_experiment,
    has_sound_labels,
    has_sound_primitive_set,
    readable_form,
)
from sessions.integrity.repair import Repair, is_same_run
from sessions.integrity.replay import describe_difference, has_other_maths, replay_runs
from sessions.session import Session
from sessions.storage.database import DamagedError
from sessions.storage.packing import StoredRun
from sessions.storage.run_comparison import compare_parts


@dataclass(frozen=True)
class Verification:
    """The results of all the checks that `verify` made."""

    results: list[CheckResult]

    @property
    def is_sound(self) -> bool:
        """Whether no damage was found, or all of it was repaired."""
        return all(result.status is not Status.DAMAGED for result in self.results)

    def __str__(self) -> str:
        return "\n".join(result.message for result in self.results)


def verify(
    path: str | PathLike[str],
    runs: int | None = 3,
    *,
    repair: bool = False,
    report: Callable[[CheckResult], object] = lambda _: None,
) -> Verification:
    """Check all of a session file, and replay so many runs of each experiment, or all for None.

    The file changes only with `repair`. `report` is called with each result as it is made.
    """
    if runs is not None and runs < 0:
        raise InputError(f"runs must be at least 0, not {runs}")
    results = []
    for result in _check_file(path, runs, repair):
        report(result)
        results.append(result)
    return Verification(results)


def _check_file(
    path: str | PathLike[str], runs: int | None, repairs: bool
) -> Iterator[CheckResult]:
    try:
        session = TolerantSession.read(path)
        if repairs:  # It was read first because writing would create a file that is missing.
            session.close()
            session = TolerantSession.write(path)
        with session, readable_form(session) as readable:
            repair = Repair(session, readable) if repairs else None
            yield from _check_session(readable, runs, repair)
            if readable is not session:
                yield _result("SQLite's pages or indexes are damaged", is_repaired=repairs)
            if repair and repair.finish():
                yield CheckResult(Status.REPAIRED, f"the file as it was is kept as {repair.backup}")
    except DamagedError as error:
        yield CheckResult(Status.DAMAGED, str(error))


def _check_session(
    session: Session, runs: int | None, repair: Repair | None
) -> Iterator[CheckResult]:
    is_sound = not session.damage.parts
    for part in session.damage.parts:
        yield CheckResult(Status.DAMAGED, f"the file {part}")
    if names := session.store.damaged_experiments():
        if repair:
            repair.restore_experiments()
        for name in names:
            yield _result(f"{name}: one of the two copies of its settings is damaged", bool(repair))
    for stored in every_experiment(session):
        title = f"{stored.name} (deleted)" if stored.deleted else stored.name
        for status, message in _check_experiment(session, stored, runs, repair):
            is_sound &= status is not Status.DAMAGED
            yield CheckResult(status, f"{title}: {message}")
    if orphans := session.store.count_orphan_rows():
        # While a run is still damaged, a stray row may be all that is left of it.
        is_repaired = bool(repair and is_sound and repair.delete_orphan_rows() == orphans)
        yield _result(f"{count(orphans, 'row')} of no known run or experiment", is_repaired)


def _check_experiment(
    session: Session, stored: StoredExperiment, runs: int | None, repair: Repair | None
) -> Iterator[CheckResult]:
    for fault in _settings_faults(session, stored):
        yield CheckResult(Status.DAMAGED, fault)
    damaged = damaged_runs(session, stored)
    sound = [number for number in session.store.run_numbers(stored) if number not in damaged]
    to_replay = sorted([*_evenly_spaced(sound, runs), *(damaged if repair else ())])
    replays = _replay(session, stored, to_replay, damaged)
    damaged |= replays.damaged

    if repair and not replays.doubts_settings and replays.replacements:
        repair.replace_runs(stored, replays.replacements)
        repaired = {run.number: damaged.pop(run.number) for run in replays.replacements}
        yield CheckResult(Status.REPAIRED, f"repaired {describe_runs(repaired)}")
    if damaged:
        cause = "; its settings or seed may be what is damaged" if replays.doubts_settings else ""
        left = "left " if repair else ""
        yield CheckResult(Status.DAMAGED, f"{left}{describe_runs(damaged)}{cause}")
    if not has_sound_primitive_set(session, stored):
        is_repaired = bool(repair and not damaged and repair.restore_primitive_set(stored))
        yield _result("its list of primitives is damaged", is_repaired)
    yield replays.summary(len({*sound, *to_replay, *damaged}))


def _settings_faults(session: Session, stored: StoredExperiment) -> Iterator[str]:
    settings = stored.settings
    if (row := session.store.row_of(stored)) and row.name != stored.name:
        yield "its name is damaged; rename it"
    if settings.exact_seed not in (None, stored.seed):
        yield "its seed is damaged"
    if stored.is_imported and stored.engine_version:
        yield "its engine version is damaged"
    if settings.baseline and settings.baseline not in session.experiments and not stored.deleted:
        yield f'its baseline "{settings.baseline}" is not in the session'
    if not has_sound_labels(session, stored):
        yield "the labels of its runs are damaged"


@dataclass
class _Replays:
    """What came of replaying some runs of one experiment."""

    exact: int = 0
    explained: int = 0  # Those that differ, as other maths can make them.
    damaged: dict[int, str] = field(default_factory=dict)
    replacements: list[StoredRun] = field(default_factory=list)
    # A history or program passed its checksum and its checks, yet the seed gives another.
    doubts_settings: bool = False
    obstacle: str = ""

    def summary(self, checked: int) -> CheckResult:
        start = f"{count(checked, 'run')} checked"
        if self.obstacle:
            return CheckResult(Status.UNCHECKED, f"{start}, but not replayed: {self.obstacle}")
        start += f", {self.exact:,} replayed exactly"
        if self.explained:
            cause = "as they were run with another maths library or processor"
            return CheckResult(Status.UNCHECKED, f"{start}; {self.explained:,} may differ, {cause}")
        return CheckResult(Status.SOUND, start)


def _replay(
    session: Session, stored: StoredExperiment, numbers: list[int], damaged: dict[int, str]
) -> _Replays:
    replays, originals = _Replays(), session.store.runs(stored, numbers)
    try:
        for replayed, original in zip(replay_runs(stored, numbers), originals, strict=True):
            if original.number not in damaged:
                difference = describe_difference(original, replayed)
                if not difference:
                    replays.exact += 1
                    continue
                if has_other_maths(stored):
                    replays.explained += 1
                    continue
                replays.damaged[original.number] = difference
                agreement = compare_parts(original, replayed)
                replays.doubts_settings |= not (agreement["history"] and agreement["best program"])
            if is_same_run(original, replayed):
                if original.outcome is not None:
                    replayed.outcome["cpu_seconds"] = original.outcome["cpu_seconds"]
                replays.replacements.append(replayed)
    except InputError as error:
        replays.obstacle = str(error)
    return replays


def _evenly_spaced(numbers: list[int], wanted: int | None) -> list[int]:
    """Choose evenly from first to last, so that a repair replays the runs that a check did."""
    if wanted is None or wanted >= len(numbers):
        return numbers
    return [numbers[index] for index in np.linspace(0, len(numbers) - 1, wanted, dtype=int)]


def _result(fault: str, is_repaired: bool) -> CheckResult:
    if is_repaired:
        return CheckResult(Status.REPAIRED, f"repaired: {fault}")
    return CheckResult(Status.DAMAGED, fault)
