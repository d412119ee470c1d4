"""Ranks a sweep's members, and runs the apparent best again on fresh seeds.

The best of many is usually lucky, so its first result is too good.
"""

import itertools
import zlib
from collections.abc import Sequence
from math import inf
from statistics import fmean
from typing import Any

import numpy as np

from gpengine.errors import InputError
from gpengine.settings.experiment import Experiment
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.equal_cost import MAX_OVERSPEND, truncate_at_cost
from gpengine.stats.measures import Measure
from sessions.analysis.pooling import sweep_members
from sessions.experiments.stored import Experiments, StoredExperiment
from sessions.session import Session


def ranking_measure(members: Sequence[StoredExperiment], analysis: Analysis) -> Measure:
    """Choose what to rank by: success effort or, if nothing is solved, an error fair to all."""
    if any(member.runs["solved"].any() for member in members):
        return Measure.SUCCESS_EFFORT
    spent = [fmean(member.runs[analysis.cost]) for member in members if len(member.runs)] or [1]
    is_fair = max(spent) <= MAX_OVERSPEND * min(spent)
    has_tests = all(member.has_test_set for member in members)
    return Measure.TEST_ERROR if has_tests and is_fair else Measure.FINAL_ERROR


def ranked_members(
    experiments: Experiments, sweep: str, analysis: Analysis = DEFAULT_ANALYSIS
) -> list[StoredExperiment]:
    """Return a sweep's members from best to worst, or an empty list if they cannot be ranked.

    Where they have different baselines, each one's score is taken relative to its baseline's.
    """
    members = sweep_members(experiments, sweep)
    measure = ranking_measure(members, analysis)
    if measure.is_error and len({member.goal for member in members}) > 1:
        return []
    is_paired = len({member.settings.baseline for member in members} - {None}) > 1
    baselines = {
        member.name: experiments[member.settings.baseline or member.name] for member in members
    }
    compared = [*members, *(baselines.values() if is_paired else ())]
    budget = min(stored.summary(analysis).outcomes.budget for stored in compared)

    def sort_key(member: StoredExperiment) -> tuple[float, ...]:
        own = _score_and_tie_break(member, measure, analysis, budget)
        if not is_paired or own[0] == inf:
            return own
        baseline = baselines[member.name]
        baseline_score = _score_and_tie_break(baseline, measure, analysis, budget)[0]
        if not baseline_score < inf:
            baseline_score = baseline.figure(measure, analysis).low
        relative_score = own[0] / baseline_score if baseline_score > 0 else own[0]
        return relative_score, *own[1:]

    sort_keys = {member.name: sort_key(member) for member in members}
    ranked = sorted(members, key=lambda member: sort_keys[member.name])
    return ranked if sort_keys[ranked[0].name][0] < inf else []


def apparent_best(
    experiments: Experiments, sweep: str, analysis: Analysis = DEFAULT_ANALYSIS
) -> StoredExperiment | None:
    """Return the top-ranked member of a sweep, or None if they cannot be ranked."""
    return next(iter(ranked_members(experiments, sweep, analysis)), None)


def confirm(
    session: Session, sweep: str, runs: int | None = None, analysis: Analysis = DEFAULT_ANALYSIS
) -> list[str]:
    """Add fresh copies of a rival and of the best member, and return their names.

    The rival is the best member's baseline or, if it has none, the runner-up. A copy's seed comes
    from the original's, so confirming twice adds nothing. On a table, both get new splits.
    """
    experiments = session.experiments
    if not all(member.finished for member in sweep_members(experiments, sweep)):
        raise InputError(f'finish the runs of "{sweep}" before confirming its best')
    if not (ranked := ranked_members(experiments, sweep, analysis)):
        raise InputError(f'no member of "{sweep}" has a success, and their errors cannot be ranked')
    best, *others = ranked
    if not (best.settings.baseline or others):
        raise InputError(f'"{best.name}" has no baseline and no other member to be put against')
    rival = experiments[best.settings.baseline] if best.settings.baseline else others[0]
    return add_fresh_pair(session, rival, best, best.settings.runs if runs is None else runs)


def add_fresh_pair(
    session: Session, rival: StoredExperiment, best: StoredExperiment, runs: int
) -> list[str]:
    """Add a copy of each with a new seed, unless the session has the pair, and return their names.

    The rival is run again too: its own luck is part of what made the best look good.
    """
    for number in itertools.count(1):
        suffix = f" (fresh {number})" if number > 1 else " (fresh)"
        names = [rival.name + suffix, best.name + suffix]
        baselines = [it.settings.baseline for it in map(session.experiments.get, names) if it]
        # Otherwise a name belongs to the confirmation of another pair.
        if baselines in ([], [None, names[0]]):
            break
    copies = []
    for original, name, baseline in zip((rival, best), names, (None, names[0]), strict=True):
        settings: dict[str, Any] = original.settings.model_dump()
        settings |= {"name": name, "exact_seed": None, "baseline": baseline, "runs": runs}
        if original.settings.problem.has_shared_splits:  # Lucky splits favoured the best too.
            settings["problem"]["split_seed"] = zlib.crc32(f"{best.seed}{suffix}".encode()) + 2
        copy = Experiment.checked(settings)
        copies.append(copy.model_copy(update={"exact_seed": copy.seed(original.seed)}))
    session.add(copies)
    return names


@np.errstate(over="ignore")
def _score_and_tie_break(
    stored: StoredExperiment, measure: Measure, analysis: Analysis, budget: float
) -> tuple[float, float]:
    """Lower is better. Errors that are whole numbers often tie, so the mean breaks the tie."""
    summary = stored.summary(analysis)
    if not measure.is_error:
        return summary.success_effort.estimate or inf, 0
    outcomes = summary.outcomes
    if measure is Measure.FINAL_ERROR:
        outcomes = truncate_at_cost(outcomes, budget, with_errors=True).rounded_down
    errors = getattr(outcomes, measure)
    if errors is None or not len(errors):
        return inf, inf
    return float(np.median(errors)), float(errors.mean())
