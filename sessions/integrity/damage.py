"""Opens a session that may be damaged, and finds the damage that needs no replay to be seen."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import count
from sessions.integrity.plausibility import PlausibilityCheck
from sessions.session import Session
from sessions.storage import SUFFIX
from sessions.storage.database import DamagedError, Database
from sessions.storage.packing import StoredLanguage, StoredRun
from sessions.storage.run_comparison import PARTS
from sessions.storage.salvage import salvage
from sessions.storage.store import language_follows_from_settings

RUNS_NAMED = 3


class Status(StrEnum):
    """The outcome of one integrity check."""

    SOUND = "sound"
    UNCHECKED = "unchecked"
    DAMAGED = "damaged"
    REPAIRED = "repaired"


class CheckResult(NamedTuple):
    """One line of what `verify` or `merge` reports."""

    status: Status
    message: str


class TolerantSession(Session):
    """A session that opens without the parts that cannot be read, and lists them in `damage`."""

    tolerates_damage = True


@contextmanager
def readable_form(session: Session) -> Iterator[Session]:
    """Yield the session or, if SQLite's structure is damaged, a copy of all that can be read."""
    if session.database.has_sound_structure():
        yield session
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, f"salvaged{SUFFIX}")
        with closing(Database(path, write=True, version=session.database.version)) as copy:
            salvage(session.database, copy)
            yield TolerantSession(copy)


def every_experiment(session: Session) -> list[StoredExperiment]:
    """Return the deleted experiments, and then the others."""
    return [*session.experiments.deleted, *session.experiments.values()]


def damaged_runs(session: Session, stored: StoredExperiment) -> dict[int, str]:
    """Decode every run, also those past a gap, and return the fault of each damaged one."""
    language = _expected_primitive_set(session, stored)
    check = PlausibilityCheck(stored, language) if stored.predates_checksums else None
    faults = {}
    for run in session.store.runs(stored, session.store.run_numbers(stored)):
        if fault := _unreadable_part(run) or (check and check.find_fault(run)):
            faults[run.number] = fault
    return faults


def _unreadable_part(run: StoredRun) -> str | None:
    """A part that fails its checksum is unreadable."""
    for part, content in zip(PARTS, run.parts, strict=True):
        if content is None:
            return f"its {part} is missing or cannot be read"
    return None


def describe_runs(faults: dict[int, str]) -> str:
    """Give the number of damaged runs, and the faults of the first few."""
    named = [f"run {number}: {faults[number]}" for number in sorted(faults)[:RUNS_NAMED]]
    more = "; and more" if len(faults) > RUNS_NAMED else ""
    return f"{count(len(faults), 'damaged run')} ({'; '.join(named)}{more})"


def has_sound_primitive_set(session: Session, stored: StoredExperiment) -> bool:
    """Whether the saved list of primitives can be read, and is what the settings give."""
    language = session.store.language(stored)
    return language is not None and language == _expected_primitive_set(session, stored)


def has_sound_labels(session: Session, stored: StoredExperiment) -> bool:
    """Whether the IDs of imported runs pass their checksums, and cover exactly those runs."""
    try:
        labels = session.labels(stored)
    except DamagedError:
        return False
    return len(set(labels.values())) == (stored.settings.runs if stored.is_imported else 0)


def _expected_primitive_set(session: Session, stored: StoredExperiment) -> StoredLanguage | None:
    if language_follows_from_settings(stored):
        return StoredLanguage.of(stored.settings.language)
    return session.store.language(stored)
