"""Decides which runs of one experiment a merge copies, so that the sound copy of each is kept."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from gpengine import InputError
from sessions.experiments.stored import StoredExperiment
from sessions.integrity.damage import (
    CheckResult,
    Status,
    damaged_runs,
    describe_runs,
    has_sound_labels,
)
from sessions.integrity.replay import describe_difference, has_other_maths, replay_runs
from sessions.session import Session
from sessions.storage.run_comparison import compare_parts

# A new experiment is tried by replaying a run, if it has one that took no longer than this.
QUICK_SECONDS = 1.0


@dataclass
class RunPlan:
    """Which runs of one experiment to copy from the source, and the damage that was found."""

    # The runs to copy: from each one's number in the source to its number in the target.
    numbers: dict[int, int] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)  # Those that the target lacks.
    # The faults of damaged runs, by their numbers.
    replaced: dict[int, str] = field(default_factory=dict)
    left_out: dict[int, str] = field(default_factory=dict)
    kept: dict[int, str] = field(default_factory=dict)

    @property
    def gained(self) -> int:
        return len(self.numbers) - len(self.replaced)

    def results(self, name: str) -> Iterator[CheckResult]:
        """Report the damaged runs that were replaced, left out or kept."""
        for status, action, faults in (
            (Status.REPAIRED, "took the sound copy of", self.replaced),
            (Status.DAMAGED, "left out", self.left_out),
            (Status.DAMAGED, "found no sound copy of", self.kept),
        ):
            if faults:
                yield CheckResult(status, f"{name}: {action} {describe_runs(faults)}")


def find_fault(
    source: Session, stored: StoredExperiment, target: Session, twin: StoredExperiment | None
) -> str | None:
    """Return why none of an experiment's runs can be merged, or None if they can."""
    if not has_sound_labels(source, stored) or (twin and not has_sound_labels(target, twin)):
        return "the labels of its runs are damaged"
    if twin:  # Two files agree on its settings.
        return None
    if stored.is_imported:
        has_none = len(damaged_runs(source, stored)) == stored.settings.runs
        return "all its runs are damaged" if has_none else None
    is_wrong = stored.predates_checksums and _fails_replay(source, stored)
    return "its settings or seed do not give its runs" if is_wrong else None


def plan_runs(
    source: Session, stored: StoredExperiment, target: Session, twin: StoredExperiment | None
) -> RunPlan:
    """Choose the source's sound runs that the target lacks, or has only in damaged form."""
    source_faults = damaged_runs(source, stored)
    target_faults = damaged_runs(target, twin) if twin else {}
    shared = _shared_runs(source, stored, target, twin) if twin else {}
    if twin:
        sound = {
            source_run: target_run
            for source_run, target_run in shared.items()
            if source_run not in source_faults and target_run not in target_faults
        }
        for source_run, target_run in _disagreements(source, stored, target, twin, sound):
            target_fault, source_fault = _judge_by_replay(source, stored, target, twin, target_run)
            if target_fault:
                target_faults[target_run] = target_fault
            if source_fault:
                source_faults[source_run] = source_fault

    plan = RunPlan()
    label_of = {run: label for label, run in source.labels(stored).items()}
    free_numbers = count(twin.settings.runs + 1 if twin else 1)
    saved = set(source.saved_runs(stored)["run"].tolist())
    for source_run in sorted(saved | source_faults.keys()):
        if source_run in source_faults:
            if source_run not in shared:
                plan.left_out[source_run] = source_faults[source_run]
        elif source_run not in shared and stored.is_imported:
            plan.numbers[source_run] = plan.labels[label_of[source_run]] = next(free_numbers)
        elif source_run not in shared:
            plan.numbers[source_run] = source_run
        elif (target_run := shared[source_run]) in target_faults:
            plan.numbers[source_run] = target_run
            plan.replaced[target_run] = target_faults.pop(target_run)
    plan.kept = target_faults
    return plan


def _shared_runs(
    source: Session, stored: StoredExperiment, target: Session, twin: StoredExperiment
) -> dict[int, int]:
    """Map the source's runs to their twins. Imported runs are matched by their labels."""
    if twin.is_imported:
        target_runs = target.labels(twin)
        return {
            run: target_runs[label]
            for label, run in source.labels(stored).items()
            if label in target_runs
        }
    both = set(target.store.run_numbers(twin)).intersection(source.store.run_numbers(stored))
    return {run: run for run in sorted(both)}


def _disagreements(
    source: Session,
    stored: StoredExperiment,
    target: Session,
    twin: StoredExperiment,
    pairs: dict[int, int],
) -> Iterator[tuple[int, int]]:
    """Yield the source's and the target's number of each run whose two copies differ."""
    copies = source.store.runs(stored, pairs), target.store.runs(twin, pairs.values())
    for source_copy, target_copy in zip(*copies, strict=True):
        agreement = compare_parts(target_copy, source_copy)
        # Other maths can change a history in its last digits, and leave the result the same.
        may_differ = twin.is_imported or twin.maths != stored.maths
        if not agreement["outcome"] or not (may_differ or all(agreement.values())):
            yield source_copy.number, target_copy.number


def _judge_by_replay(
    source: Session, stored: StoredExperiment, target: Session, twin: StoredExperiment, run: int
) -> tuple[str | None, str | None]:
    """Return the faults of the target's copy of a run and of the source's.

    Refuse unless a replay shows which is damaged.
    """
    with suppress(InputError):
        [replayed] = replay_runs(twin, [run])
        [target_copy] = target.store.runs(twin, [run])
        [source_copy] = source.store.runs(stored, [run])
        faults = (
            describe_difference(target_copy, replayed),
            describe_difference(source_copy, replayed),
        )
        suspect = twin if faults[0] else stored
        if not all(faults) and not has_other_maths(suspect):
            return faults
    raise InputError(f'the sessions have different results for the same runs of "{twin.name}"')


def _fails_replay(session: Session, stored: StoredExperiment) -> bool:
    """Whether a replay shows that the settings or the seed are damaged."""
    outcomes = session.saved_runs(stored)
    quick = outcomes[outcomes["cpu_seconds"] <= QUICK_SECONDS]
    if not len(quick) or has_other_maths(stored):
        return False
    # The longest run has had the most chances to show a difference.
    number = int(quick["run"][np.argmax(quick["generation"])])
    with suppress(InputError):
        [original], [replayed] = session.store.runs(stored, [number]), replay_runs(stored, [number])
        return not compare_parts(original, replayed).get("history", True)
    return False
