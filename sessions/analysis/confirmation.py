"""Running a sweep's apparent best again, on fresh seeds. The best of many is usually lucky."""

from collections.abc import Sequence
from math import inf

from gpengine.errors import InputError
from gpengine.experiment import Experiment
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import Measure
from sessions.analysis.pooling import sweep_members
from sessions.session import Session
from sessions.stored import Experiments, StoredExperiment


def ranking_measure(members: Sequence[StoredExperiment]) -> Measure:
    """E, unless it has nothing to say, as for a verdict."""
    if not any(member.runs["solved"].any() for member in members):
        return Measure.FINAL_ERROR
    ends_early = any(member.settings.ends_early for member in members)
    return Measure.SUCCESS_EFFORT if ends_early else Measure.EFFORT


def apparent_best(
    experiments: Experiments, sweep: str, analysis: Analysis = DEFAULT_ANALYSIS
) -> StoredExperiment | None:
    """The member with the least figure, relative to its baseline's where the baselines differ."""
    members = sweep_members(experiments, sweep)
    measure = ranking_measure(members)
    if measure.is_error and len({member.goal for member in members}) > 1:
        return None
    paired = len({member.settings.baseline for member in members} - {None}) > 1

    def figure(member: StoredExperiment) -> float:
        own = member.figure(measure, analysis).estimate or inf
        if not paired or not member.settings.baseline:
            return own
        theirs = experiments[member.settings.baseline].figure(measure, analysis)
        return own / (theirs.estimate or theirs.low or 1)

    best = min(members, key=figure)
    return best if figure(best) < inf else None


def confirm(
    session: Session, sweep: str, runs: int | None = None, analysis: Analysis = DEFAULT_ANALYSIS
) -> list[str]:
    """Add fresh copies of the best member's baseline, if it has one, and of it. Return their names.

    A copy's seed comes from the original's, so confirming twice adds nothing.
    """
    experiments = session.experiments
    if not all(member.finished for member in sweep_members(experiments, sweep)):
        raise InputError(f'finish the runs of "{sweep}" before confirming its best')
    if (best := apparent_best(experiments, sweep, analysis)) is None:
        raise InputError(f'no member of "{sweep}" has a success, and their errors cannot be ranked')
    # The baseline is run again too: its own luck is part of what made the best look good.
    originals = [experiments[best.settings.baseline], best] if best.settings.baseline else [best]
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
