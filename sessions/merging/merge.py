"""Merges the runs of a source session into a target session.

A run is identified by its settings, its seed and its number. An experiment or a run that both
sessions have is called a twin.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

import numpy as np

from gpengine import InputError, limits
from sessions.experiments.differences import BOOKKEEPING
from sessions.experiments.stored import StoredExperiment
from sessions.integrity.damage import (
    CheckResult,
    Status,
    every_experiment,
    has_sound_primitive_set,
    readable_form,
)
from sessions.merging.run_plan import RunPlan, find_fault, plan_runs
from sessions.session import Session
from sessions.storage.packing import PackedRuns
from sessions.storage.session_file import IncomingRuns


def _warn(result: CheckResult) -> None:
    if result.status is Status.DAMAGED:
        warnings.warn(result.message, stacklevel=3)


def merge(target: Session, source: Session, report: Callable[[CheckResult], object] = _warn) -> int:
    """Add all the sound runs that the target lacks, or nothing. Return how many runs it gains.

    A sound run takes the place of a damaged twin. `report` is told of all damage that is met.
    """
    if not target.database.has_sound_structure():
        raise target.store.damaged("is damaged")
    target.claim()
    results: list[CheckResult] = []
    with readable_form(source) as readable:
        if readable is not source:
            results.append(_damage_in(source, "is damaged, and may lack runs"))
        results += (_damage_in(source, fault) for fault in readable.damage.parts)
        if readable.store.count_orphan_rows():
            results.append(_damage_in(source, "has rows of no known run"))
        results += _restore_attachments(target, readable)
        gained = _merge(target, readable, source.path.stem if source.path else "merged", results)
    if target.damage.outcomes:
        target.reload()
        results += (_damage_in(target, fault) for fault in target.damage.outcomes)
    for result in results:
        report(result)
    return gained


def _damage_in(session: Session, fault: str) -> CheckResult:
    return CheckResult(Status.DAMAGED, f"{session.path} {fault}")


def _restore_attachments(target: Session, source: Session) -> Iterator[CheckResult]:
    """Replace the target's damaged data files and plug-ins with the source's copies.

    Refuse a target that cannot be read whole even so, since its twins would not be found.
    """
    if target.damage.parts:
        sound = (
            attachment
            for stored in every_experiment(source)
            for attachment in stored.settings.attachments
        )
        if target.store.restore_attachments(sound):
            target.reload()
            yield CheckResult(
                Status.REPAIRED, "replaced a damaged copy of a data file or a plug-in"
            )
    if target.damage.parts:
        raise InputError(f"{target.path} {target.damage.parts[0]}; merge both into a new session")


def _merge(target: Session, source: Session, stem: str, results: list[CheckResult]) -> int:
    # The deleted count among their baselines' comparisons. They come first, so a live twin wins.
    present = {_identity(stored): stored for stored in every_experiment(target)}
    distinct = {_identity(stored): stored for stored in every_experiment(source)}
    to_merge, twins = [], {}
    for stored in sorted(distinct.values(), key=lambda stored: stored.position):
        twin = present.get(_identity(stored))
        if fault := find_fault(source, stored, target, twin):
            results.append(CheckResult(Status.DAMAGED, f"{stored.name}: left out, because {fault}"))
        else:
            to_merge.append(stored)
            twins[stored.key] = twin
    names = _names_in_target(target, source, twins, stem)
    deletions = count(max((stored.deleted for stored in every_experiment(target)), default=0) + 1)
    incoming, gained = [], 0
    for stored in to_merge:
        twin = twins[stored.key]
        plan = plan_runs(source, stored, target, twin)
        results += plan.results(stored.name)
        if twin:
            joined = _combine_twins(twin, stored, plan)
            if twin.deleted and not stored.deleted:
                renames = {name: name for name in target.experiments} | names
                renames[joined.name] = names[stored.name]
                joined = replace(_as_new_experiment(joined, renames, 0), key=twin.key)
        else:
            joined = _as_new_experiment(stored, names, next(deletions) if stored.deleted else 0)
            if stored.is_imported:
                joined = _with_settings(joined, runs=plan.gained)
        outcomes = source.saved_runs(stored)
        batches = source.packed(stored, outcomes[np.isin(outcomes["run"], list(plan.numbers))])
        incoming.append(IncomingRuns(joined, _renumbered(batches, plan.numbers), plan.labels))
        gained += plan.gained
    if len({*target.experiments, *names.values()}) > limits.EXPERIMENTS:
        raise InputError(f"a session holds {limits.EXPERIMENTS:,} experiments at most")
    target.insert_runs(incoming)
    if any(result.status is Status.REPAIRED for result in results):
        target.reload()
    for twin in filter(None, twins.values()):
        if not has_sound_primitive_set(target, twin) and target.store.restore_primitive_set(twin):
            results.append(CheckResult(Status.REPAIRED, f"{twin.name}: repaired its primitives"))
    for source_pair, race in source.experiments.races.items():
        target_pair = names.get(source_pair[0], ""), names.get(source_pair[1], "")
        has_both = all(name in target.experiments for name in target_pair)
        if has_both and target_pair not in target.experiments.races:
            target.set_race(*target_pair, race)
    return gained


def _identity(stored: StoredExperiment) -> object:
    """Return what two experiments must share to be twins."""
    unstable = BOOKKEEPING | ({"generations"} if stored.is_imported else set())
    return stored.seed, stored.engine_version, stored.settings.model_dump_json(exclude=unstable)


def _names_in_target(
    target: Session, source: Session, twins: dict[int, StoredExperiment | None], stem: str
) -> dict[str, str]:
    """Map the source's names to those that they will have in the target.

    A name that is taken gets the source's before it, which keeps a sweep's members together.
    """
    taken = {*target.experiments, *source.experiments}
    names = {}
    for name, stored in source.experiments.items():
        if stored.key not in twins:
            continue
        twin = twins[stored.key]
        if twin and not twin.deleted:
            names[name] = twin.name
        elif name in target.experiments:
            options = chain([f"{stem}: {name}"], (f"{stem} {n}: {name}" for n in count(2)))
            names[name] = next(option for option in options if option not in taken)
        else:
            names[name] = name
        taken.add(names[name])
    return names


def _as_new_experiment(
    stored: StoredExperiment, names: dict[str, str], deleted: int
) -> StoredExperiment:
    name = stored.name if deleted else names[stored.name]
    baseline = stored.settings.baseline
    # The baseline of a live experiment is missing only if damage has kept it out.
    changes = {"name": name, "baseline": names.get(baseline or "", baseline if deleted else None)}
    kept = {"exact_seed": stored.seed} if name != stored.name else {}
    settings = stored.settings.checked(stored.settings.model_dump() | changes | kept)
    return replace(stored, key=0, settings=settings, deleted=deleted)


def _combine_twins(
    twin: StoredExperiment, incoming: StoredExperiment, plan: RunPlan
) -> StoredExperiment:
    fewer, more = sorted((twin, incoming), key=lambda stored: stored.settings.runs)
    if twin.is_imported:
        runs, is_extended = twin.settings.runs + plan.gained, plan.gained > 0
    else:
        runs = more.settings.runs
        is_extended = fewer.saved > 0 and fewer.settings.runs < runs
    maths = twin.maths
    if plan.numbers and incoming.maths != maths:
        maths = "several" if twin.saved else incoming.maths
    last = max(twin.settings.last_generation, incoming.settings.last_generation)
    return replace(
        _with_settings(twin, runs=runs, generations=last),
        extended=twin.extended or incoming.extended or is_extended,
        note=twin.note or incoming.note,
        maths=maths,
        predates_checksums=twin.predates_checksums or incoming.predates_checksums,
    )


def _with_settings(stored: StoredExperiment, **changes: int) -> StoredExperiment:
    return replace(stored, settings=stored.settings.model_copy(update=changes))


def _renumbered(batches: Iterable[PackedRuns], numbers: dict[int, int]) -> Iterator[PackedRuns]:
    for batch in batches:
        batch.outcomes["run"] = [numbers[run] for run in batch.outcomes["run"].tolist()]
        yield batch
