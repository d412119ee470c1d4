"""Running a sweep's apparent best again, on fresh seeds. The best of many is usually lucky."""

from collections.abc import Sequence
from math import inf
from statistics import fmean

import numpy as np

from gpengine.errors import InputError
from gpengine.settings.experiment import Experiment
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.equal_cost import MOST_OVERSPEND, cut_back
from gpengine.stats.measures import Measure
from sessions.analysis.pooling import sweep_members
from sessions.experiments.stored import Experiments, StoredExperiment
from sessions.session import Session


def ranking_measure(members: Sequence[StoredExperiment], analysis: Analysis) -> Measure:
    """Success effort or, where nothing is solved, an error that is fair to all of them."""
    if any(member.runs["solved"].any() for member in members):
        return Measure.SUCCESS_EFFORT
    spent = [fmean(member.runs[analysis.cost]) for member in members if len(member.runs)] or [1]
    is_fair = max(spent) <= MOST_OVERSPEND * min(spent)
    has_tests = all(member.has_test_set for member in members)
    return Measure.TEST_ERROR if has_tests and is_fair else Measure.FINAL_ERROR


def ranked_members(
    experiments: Experiments, sweep: str, analysis: Analysis = DEFAULT_ANALYSIS
) -> list[StoredExperiment]:
    """The members from best to worst, or none if they cannot be ranked.

    Where they have different baselines, each one's figure is taken relative to its own.
    """
    members = sweep_members(experiments, sweep)
    measure = ranking_measure(members, analysis)
    if measure.is_error and len({member.goal for member in members}) > 1:
        return []
    is_paired = len({member.settings.baseline for member in members} - {None}) > 1
    baselines = {it.name: experiments[it.settings.baseline or it.name] for it in members}
    entrants = [*members, *(baselines.values() if is_paired else ())]
    budget = min(each.summary(analysis).outcomes.budget for each in entrants)

    def figure(member: StoredExperiment) -> tuple[float, ...]:
        own = _figures(member, measure, analysis, budget)
        if not is_paired or own[0] == inf:
            return own
        baseline = baselines[member.name]
        theirs = _figures(baseline, measure, analysis, budget)[0]
        theirs = theirs if theirs < inf else baseline.figure(measure, analysis).low
        return own[0] / theirs if theirs > 0 else own[0], *own[1:]

    figures = {member.name: figure(member) for member in members}
    ranked = sorted(members, key=lambda member: figures[member.name])
    return ranked if figures[ranked[0].name][0] < inf else []


def apparent_best(
    experiments: Experiments, sweep: str, analysis: Analysis = DEFAULT_ANALYSIS
) -> StoredExperiment | None:
    return next(iter(ranked_members(experiments, sweep, analysis)), None)


def confirm(
    session: Session, sweep: str, runs: int | None = None, analysis: Analysis = DEFAULT_ANALYSIS
) -> list[str]:
    """Add fresh copies of a rival and of the best member, and return their names.

    The rival is the best member's baseline or, if it has none, the runner-up. A copy's seed comes
    from the original's, so confirming twice adds nothing.
    """
    experiments = session.experiments
    if not all(member.finished for member in sweep_members(experiments, sweep)):
        raise InputError(f'finish the runs of "{sweep}" before confirming its best')
    if not (ranked := ranked_members(experiments, sweep, analysis)):
        raise InputError(f'no member of "{sweep}" has a success, and their errors cannot be ranked')
    best, *others = ranked
    if not (best.settings.baseline or others):
        raise InputError(f'"{best.name}" has no baseline and no other member to be put against')
    # The rival is run again too: its own luck is part of what made the best look good.
    originals = [experiments[best.settings.baseline] if best.settings.baseline else others[0], best]
    copies: list[Experiment] = []
    for original in originals:
        changes = {
            "name": f"{original.name} (fresh)",
            "exact_seed": None,
            "baseline": copies[0].name if copies else None,
            "runs": best.settings.runs if runs is None else runs,
        }
        copies.append(Experiment.checked(original.settings.model_dump() | changes))
    for original, copy in zip(originals, copies, strict=True):
        session.add([copy], original.seed)
    return [copy.name for copy in copies]


@np.errstate(over="ignore")
def _figures(
    stored: StoredExperiment, measure: Measure, analysis: Analysis, budget: float
) -> tuple[float, float]:
    """What ranks it, and what breaks a tie. Errors that are whole numbers often tie."""
    summary = stored.summary(analysis)
    if not measure.is_error:
        return summary.success_effort.estimate or inf, 0
    outcomes = summary.outcomes
    if measure is Measure.FINAL_ERROR:
        outcomes = cut_back(outcomes, budget, with_errors=True).before
    errors = getattr(outcomes, measure)
    if errors is None or not len(errors):
        return inf, inf
    return float(np.median(errors)), float(errors.mean())
