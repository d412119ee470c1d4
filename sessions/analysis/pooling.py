"""A sweep taken as a whole: its members pooled, and the trend along each swept number."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gpengine.errors import InputError, suggestion
from gpengine.stats import Outcomes
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from sessions.analysis.comparison import Comparison
from sessions.analysis.differences import are_numbers, varying_values
from sessions.analysis.sample import Sample
from sessions.stored import Experiments, StoredExperiment
from sessions.sweep import key_ending


class Pool(Sample):
    """Equally many runs of each member: a variant that picks one of them at random."""

    def __init__(self, name: str, members: Sequence[StoredExperiment]) -> None:
        self._name, self.members = name, members
        self.extended = any(member.extended for member in members)

    @property
    def name(self) -> str:
        return self._name

    @property
    def goal(self) -> str:
        return " and ".join(sorted({member.goal for member in self.members}))

    @property
    def finished(self) -> bool:
        return all(member.finished for member in self.members)

    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        return Outcomes.pooled([member.outcomes(cost) for member in self.members])


@dataclass(frozen=True)
class SweepAnalysis:
    whole: Pool
    against_baseline: Comparison[Pool] | None
    trends: dict[str, Comparison[Pool]]  # By key: its highest values against its lowest.


def sweep_of(name: str) -> str | None:
    """The sweep that an experiment's name makes it a member of."""
    match = re.fullmatch(r"(.+?)\[[\w.]+=.*\]", name)
    return match[1] if match else None


def find_sweeps(experiments: Mapping[str, StoredExperiment]) -> dict[str, list[StoredExperiment]]:
    sweeps: dict[str, list[StoredExperiment]] = {}
    for name, stored in experiments.items():
        if sweep := sweep_of(name):
            sweeps.setdefault(sweep, []).append(stored)
    return sweeps


def folded(experiments: Iterable[StoredExperiment]) -> list[StoredExperiment | Pool]:
    """Each sweep as one pool, in the place of its first member."""
    groups: dict[tuple[str, bool], list[StoredExperiment]] = {}
    for stored in experiments:
        sweep = sweep_of(stored.name)
        groups.setdefault((sweep or stored.name, bool(sweep)), []).append(stored)
    return [
        Pool(f"{name} [{len(members)}]", members) if is_sweep else members[0]
        for (name, is_sweep), members in groups.items()
    ]


def named(experiments: Experiments, names: Iterable[str]) -> list[str]:
    """The name of a sweep stands for its members."""
    sweeps = {
        name: each for name, each in find_sweeps(experiments).items() if name not in experiments
    }
    found = (each.name for name in names for each in sweeps.get(name) or [experiments[name]])
    return list(dict.fromkeys(found))


def sweep_members(experiments: Experiments, name: str) -> list[StoredExperiment]:
    if name not in (sweeps := find_sweeps(experiments)):
        raise InputError(f'there is no sweep "{name}"{suggestion(name, sweeps)}')
    return sweeps[name]


def analyse_sweep(
    experiments: Experiments,
    name: str,
    measure: Measure | str = Measure.SUCCESS_EFFORT,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> SweepAnalysis:
    """The family of each verdict is every pooled comparison and trend in the session."""
    members = sweep_members(experiments, name)
    # E would give all members one cut-off, and could make the pool look worse than any of them.
    measure = Measure.SUCCESS_EFFORT if measure == Measure.EFFORT else Measure(measure)
    family_size = sum(
        bool(_contenders(each)) + len(_swept_numbers(each))
        for each in find_sweeps(experiments).values()
    )

    def compare_pools(baseline: Pool, candidate: Pool) -> Comparison[Pool]:
        return Comparison(baseline, candidate, family_size, Measure(measure), analysis)

    against_baseline = None
    if contenders := _contenders(members):
        names = list(dict.fromkeys(member.settings.baseline or "" for member in contenders))
        label = names[0] if len(names) == 1 else f"its {len(names)} baselines"
        baselines = Pool(label, [experiments[each] for each in names])
        against_baseline = compare_pools(baselines, Pool(f"{name} (pooled)", contenders))
    trends = {
        key: compare_pools(*_outer_thirds(key, values, members))
        for key, values in _swept_numbers(members).items()
    }
    return SweepAnalysis(Pool(name, members), against_baseline, trends)


def _contenders(members: list[StoredExperiment]) -> list[StoredExperiment]:
    """The members that have a baseline, and are not one for the others."""
    baselines = {member.settings.baseline for member in members}
    return [each for each in members if each.settings.baseline and each.name not in baselines]


def _swept_numbers(members: list[StoredExperiment]) -> dict[str, list[float]]:
    """Each member's value, for every number that they all have and that varies."""
    values = varying_values([member.settings for member in members])
    return {key: column for key, column in values.items() if are_numbers(column)}


def _outer_thirds(key: str, values: list[float], members: list[StoredExperiment]) -> list[Pool]:
    """Contrasting these has most of a regression's power, and assumes no shape."""
    levels = sorted(set(values))
    third, label = round(len(levels) / 3), key_ending(key)
    return [
        Pool(
            f"{label}={end[0]:g}" + (f"..{end[-1]:g}" if third > 1 else ""),
            [member for member, value in zip(members, values, strict=True) if value in end],
        )
        for end in (levels[:third], levels[-third:])
    ]
