"""Joining sessions. A run is known by its settings, its seed and its number."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

import numpy as np

from gpengine import InputError, limits
from gpengine.records import Records
from sessions.analysis.differences import BOOKKEEPING
from sessions.session import Session
from sessions.storage.details import PackedRuns
from sessions.storage.session_file import Arrival
from sessions.stored import StoredExperiment


def merge(target: Session, source: Session) -> int:
    """Add all that the target lacks, or nothing. Return how many runs it gains."""
    target.claim()
    present = {_identity(each): each for each in _everything(target)}
    theirs = sorted(
        {_identity(it): it for it in _everything(source)}.values(), key=lambda it: it.position
    )
    twins = {each.key: present.get(_identity(each)) for each in theirs}
    names = _names_in(target, source, twins)
    deletions = count(max((each.deleted for each in _everything(target)), default=0) + 1)
    arrivals, gained = [], 0
    for stored in theirs:
        outcomes, labels = source.saved_runs(stored), source.labels(stored)
        first = None
        if twin := twins[stored.key]:
            outcomes, labels = _lacking(target, twin, outcomes, labels)
            joined = _joined(twin, stored, len(outcomes))
            first = twin.saved + 1 if twin.is_imported else None
            if twin.deleted and not stored.deleted:
                renames = names | {joined.name: names[stored.name]}
                joined = replace(_newcomer(joined, renames, 0), key=twin.key)
        else:
            joined = _newcomer(stored, names, next(deletions) if stored.deleted else 0)
        arrivals.append(
            Arrival(joined, _numbered_from(first, source.packed(stored, outcomes)), labels)
        )
        gained += len(outcomes)
    if len({*target.experiments, *names.values()}) > limits.EXPERIMENTS:
        raise InputError(f"a session holds {limits.EXPERIMENTS:,} experiments at most")
    target.enter(arrivals)
    for pair, race in source.experiments.races.items():
        here = names[pair[0]], names[pair[1]]
        if here not in target.experiments.races and all(it in target.experiments for it in here):
            target.set_race(*here, race)
    return gained


def _everything(session: Session) -> list[StoredExperiment]:
    """The deleted too, since they count among their baselines' comparisons. A live twin wins."""
    return [*session.experiments.deleted, *session.experiments.values()]


def _identity(stored: StoredExperiment) -> object:
    unstable = BOOKKEEPING | ({"generations"} if stored.is_imported else set())
    return stored.seed, stored.engine_version, stored.settings.model_dump_json(exclude=unstable)


def _names_in(
    target: Session, source: Session, twins: dict[int, StoredExperiment | None]
) -> dict[str, str]:
    """A name that is taken gets the source's before it, which keeps a sweep's members together."""
    taken = {*target.experiments, *source.experiments}
    stem, names = source.path.stem if source.path else "merged", {}
    for name, stored in source.experiments.items():
        twin = twins.get(stored.key)
        if twin and not twin.deleted:
            names[name] = twin.name
        elif name in target.experiments:
            options = chain([f"{stem}: {name}"], (f"{stem} {n}: {name}" for n in count(2)))
            names[name] = next(each for each in options if each not in taken)
        else:
            names[name] = name
        taken.add(names[name])
    return names


def _newcomer(stored: StoredExperiment, names: dict[str, str], deleted: int) -> StoredExperiment:
    name, baseline = stored.name if deleted else names[stored.name], stored.settings.baseline
    changes = {"name": name, "baseline": names.get(baseline or "", baseline)}
    kept = {"exact_seed": stored.seed} if name != stored.name else {}
    settings = stored.settings.checked(stored.settings.model_dump() | changes | kept)
    return replace(stored, key=0, settings=settings, deleted=deleted)


def _joined(ours: StoredExperiment, theirs: StoredExperiment, gained: int) -> StoredExperiment:
    fewer, more = sorted((ours, theirs), key=lambda each: each.settings.runs)
    was_seen = fewer.saved > 0 and fewer.settings.runs < more.settings.runs
    last = max(ours.settings.generations, theirs.settings.generations)
    changes = {"runs": max(more.settings.runs, ours.saved + gained), "generations": last}
    return replace(
        ours,
        settings=ours.settings.model_copy(update=changes),
        extended=ours.extended or theirs.extended or was_seen or (ours.is_imported and gained > 0),
        note=ours.note or theirs.note,
    )


def _lacking(
    target: Session, twin: StoredExperiment, outcomes: Records, labels: dict[str, int]
) -> tuple[Records, dict[str, int]]:
    """Imported runs are matched by their labels, and the new ones are numbered on."""
    ours, known = target.saved_runs(twin), target.labels(twin)
    _, here, there = np.intersect1d(ours["run"], outcomes["run"], return_indices=True)
    if twin.is_imported:
        shared = known.keys() & labels.keys()
        here, there = (np.array([side[it] - 1 for it in shared], int) for side in (known, labels))
    fields = [field for field in ours.dtype.names or () if field not in ("run", "cpu_seconds")]
    if not all(
        np.array_equal(ours[it][here], outcomes[it][there], equal_nan=True) for it in fields
    ):
        raise InputError(f'the sessions have different results for the same runs of "{twin.name}"')
    new = sorted(labels.keys() - known.keys(), key=labels.__getitem__)
    return np.delete(outcomes, there), dict(zip(new, count(twin.saved + 1)))


def _numbered_from(first: int | None, batches: Iterable[PackedRuns]) -> Iterator[PackedRuns]:
    for batch in batches:
        if first:
            batch.outcomes["run"] = range(first, first := first + len(batch.outcomes))
        yield batch
