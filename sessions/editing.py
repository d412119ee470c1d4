"""Changes to a session's list of experiments. None touches a finished run.

Each returns the experiments that it alters, for `Session.edit` to save.
"""

from collections.abc import Mapping
from dataclasses import replace

from gpengine import Experiment, InputError, limits
from gpengine.machine.fingerprint import maths_fingerprint
from gpengine.schema.settings import SettingError
from sessions.experiments.stored import Experiments, StoredExperiment

Changes = list[StoredExperiment]


def rename(experiments: Experiments, old: str, new: str) -> Changes:
    """The seed came from the old name, so it is now written out."""
    stored = experiments[old]
    changes = {"name": new, "exact_seed": stored.seed}
    settings = Experiment.checked(stored.settings.model_dump() | changes)
    if settings.name != stored.name and settings.name in experiments:
        raise SettingError("name", "is taken in this session")
    return [replace(stored, settings=settings)] + [
        replace(each, settings=each.settings.model_copy(update={"baseline": settings.name}))
        for each in (*experiments.values(), *experiments.deleted)
        if each.settings.baseline == stored.name
    ]


def annotate(experiments: Experiments, name: str, note: str) -> Changes:
    note = " ".join(note.split())
    if len(note) > limits.NOTE_LENGTH or not note.isprintable():
        raise InputError(f"a note is up to {limits.NOTE_LENGTH:,} printable characters")
    return [replace(experiments[name], note=note)]


def swap(experiments: Experiments, name: str, other: str) -> Changes:
    first, second = experiments[name], experiments[other]
    return [replace(first, position=second.position), replace(second, position=first.position)]


def set_cancelled(experiments: Experiments, name: str, cancelled: bool) -> Changes:
    if (stored := experiments[name]).finished:
        raise InputError(f'"{stored.name}" has no runs left to cancel')
    return [replace(stored, cancelled=cancelled)]


def delete(experiments: Experiments, name: str) -> Changes:
    stored = experiments[name]
    for each in experiments.values():
        if each.settings.baseline == stored.name:
            raise InputError(f'"{stored.name}" is the baseline of "{each.name}"; delete that first')
    last = max((each.deleted for each in experiments.deleted), default=0)
    return [replace(stored, deleted=last + 1)]


def undelete(experiments: Experiments, index: int = -1) -> Changes:
    """Bring back one of the deleted: by default, the last."""
    if not experiments.deleted:
        raise InputError("nothing has been deleted")
    stored = experiments.deleted[index]
    for each in experiments.values():
        if each.name == stored.name or each.seed == stored.seed:
            raise InputError(
                f'"{stored.name}" cannot come back while "{each.name}" is in its place'
            )
    if (baseline := stored.settings.baseline) and baseline not in experiments:
        raise InputError(f'"{stored.name}" needs its baseline "{baseline}" back first')
    return [replace(stored, deleted=0)]


def note_maths(experiments: Experiments) -> Changes:
    """Runs from several machines are as good as any, but may not all replay on one."""
    return [
        replace(stored, maths="several" if stored.saved else maths_fingerprint())
        for stored in experiments.values()
        if stored.has_runs_to_do and stored.maths not in ("several", maths_fingerprint())
    ]


def note_failures(experiments: Experiments, failures: Mapping[str, str]) -> Changes:
    return [
        replace(stored, failure=failure)
        for name, stored in experiments.items()
        if (failure := failures.get(name, "")) != stored.failure
    ]
