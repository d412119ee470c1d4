"""Edits a session's list of experiments: renaming, deleting and so on. No finished run changes.

Each function returns the experiments that it alters, for `Session.edit` to save.
"""

from collections.abc import Mapping
from dataclasses import replace

from gpengine import Experiment, InputError, limits
from gpengine.machine.fingerprint import maths_fingerprint
from gpengine.schema.settings import SettingError
from sessions.experiments.stored import Experiments, StoredExperiment

Changes = list[StoredExperiment]


def rename(experiments: Experiments, old: str, new: str) -> Changes:
    """Rename an experiment, also where it is named as a baseline.

    The seed came from the old name, so it is now written out as `exact_seed`.
    """
    stored = experiments[old]
    changes = {"name": new, "exact_seed": stored.seed}
    settings = Experiment.checked(stored.settings.model_dump() | changes)
    if settings.name != stored.name and settings.name in experiments:
        raise SettingError("name", "is taken in this session")
    candidates = [
        replace(other, settings=other.settings.model_copy(update={"baseline": settings.name}))
        for other in (*experiments.values(), *experiments.deleted)
        if other.settings.baseline == stored.name
    ]
    return [replace(stored, settings=settings), *candidates]


def annotate(experiments: Experiments, name: str, note: str) -> Changes:
    """Set an experiment's note."""
    note = " ".join(note.split())
    if len(note) > limits.NOTE_LENGTH or not note.isprintable():
        raise InputError(f"a note is up to {limits.NOTE_LENGTH:,} printable characters")
    return [replace(experiments[name], note=note)]


def swap(experiments: Experiments, name: str, other: str) -> Changes:
    """Exchange two experiments' positions in the list."""
    first, second = experiments[name], experiments[other]
    return [replace(first, position=second.position), replace(second, position=first.position)]


def set_cancelled(experiments: Experiments, name: str, cancelled: bool) -> Changes:
    """Cancel an experiment's remaining runs, or take that back."""
    if (stored := experiments[name]).finished:
        raise InputError(f'"{stored.name}" has no runs left to cancel')
    return [replace(stored, cancelled=cancelled)]


def delete(experiments: Experiments, name: str) -> Changes:
    """Mark an experiment as deleted. Its runs are kept, so that it can be brought back."""
    stored = experiments[name]
    for other in experiments.values():
        if other.settings.baseline == stored.name:
            raise InputError(
                f'"{stored.name}" is the baseline of "{other.name}"; delete that first'
            )
    last = max((other.deleted for other in experiments.deleted), default=0)
    return [replace(stored, deleted=last + 1)]


def undelete(experiments: Experiments, index: int = -1) -> Changes:
    """Bring back a deleted experiment: by default, the one deleted last."""
    if not experiments.deleted:
        raise InputError("nothing has been deleted")
    stored = experiments.deleted[index]
    for other in experiments.values():
        if other.name == stored.name or other.seed == stored.seed:
            raise InputError(
                f'"{stored.name}" cannot come back while "{other.name}" is in its place'
            )
    if (baseline := stored.settings.baseline) and baseline not in experiments:
        raise InputError(f'"{stored.name}" needs its baseline "{baseline}" back first')
    return [replace(stored, deleted=0)]


def record_maths(experiments: Experiments) -> Changes:
    """Record this machine's maths fingerprint on the experiments that have runs to do.

    Runs from several machines are as good as any, but may not all replay on one.
    """
    return [
        replace(stored, maths="several" if stored.saved else maths_fingerprint())
        for stored in experiments.values()
        if stored.has_runs_to_do and stored.maths not in ("several", maths_fingerprint())
    ]


def record_failures(experiments: Experiments, failures: Mapping[str, str]) -> Changes:
    """Record why each named experiment failed, and clear the failures of the others."""
    return [
        replace(stored, failure=failure)
        for name, stored in experiments.items()
        if (failure := failures.get(name, "")) != stored.failure
    ]
