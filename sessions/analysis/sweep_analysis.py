"""A sweep taken as a whole: its members against their baselines, and the trend along each number.

Members are compared only with their own baselines or, for a trend, with members that are alike in
every other setting. Those comparisons are then combined.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gpengine.settings.membership import key_ending
from gpengine.stats import Interval
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.verdict import Finding
from sessions.analysis.comparison import Comparison
from sessions.analysis.pooling import Pool, find_sweeps, sweep_members
from sessions.experiments.differences import are_numbers, varying_values
from sessions.experiments.sample import Sample
from sessions.experiments.stored import Experiments, StoredExperiment

Members = list[StoredExperiment]
Ladder = dict[float, Members]  # Members that differ in one number alone, by that number.
LOW, MIDDLE, HIGH = range(3)


@dataclass(frozen=True)
class PooledComparison(Comparison[Pool]):
    """The baseline and the candidate list every stratum's members, and are not compared whole."""

    groups: Sequence[tuple[Pool, Pool]] = field(kw_only=True)

    @property
    def strata(self) -> Sequence[tuple[Sample, Sample]]:
        return self.groups

    @cached_property
    def dissenters(self) -> dict[str, Interval]:
        """The candidates whose own intervals, widened for their number, miss the pooled value."""
        pairs = [(theirs, member) for theirs, ours in self.groups for member in ours.members]
        pooled, measure = self.verdict.interval.estimate, self.verdict.measure
        if pooled is None or len(pairs) < 2:
            return {}
        confidence = 1 - (1 - self.analysis.confidence) / len(pairs)
        intervals = {
            member.name: Comparison[Sample](theirs, member, 1, measure, self.analysis)
            .contrast(measure)
            .interval(confidence)
            for theirs, member in pairs
        }
        return {name: interval for name, interval in intervals.items() if pooled not in interval}


@dataclass(frozen=True)
class SweepAnalysis:
    whole: Pool
    against_baseline: PooledComparison | None
    trends: dict[str, PooledComparison]  # By key: its highest values against its lowest.
    # By key, where its middle values beat both ends: they against the low end, and the high end.
    interior_optima: dict[str, tuple[PooledComparison, PooledComparison]]


def analyse_sweep(
    experiments: Experiments,
    name: str,
    measure: Measure | str = DEFAULT_MEASURE,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> SweepAnalysis:
    """The family of each verdict is every pooled comparison and trend in the session."""
    members = sweep_members(experiments, name)
    # E would give all members one cut-off, and could make the pool look worse than any of them.
    wanted = Measure.SUCCESS_EFFORT if measure == Measure.EFFORT else Measure(measure)
    family_size = sum(
        bool(_by_baseline(each)) + len(_ladders(each)) for each in find_sweeps(experiments).values()
    )

    def combined(labels: Sequence[str], strata: list[tuple[Members, Members]]) -> PooledComparison:
        baseline, candidate = (
            Pool(label, [member for pair in strata for member in pair[side]])
            for side, label in enumerate(labels)
        )
        groups = [(baseline, candidate)]
        if len(strata) > 1:
            groups = [(_pool_of(theirs), _pool_of(ours)) for theirs, ours in strata]
        comparison = PooledComparison(
            baseline, candidate, family_size, wanted, analysis, groups=groups
        )
        _ = comparison.verdict  # It may need the histories, and so an open session.
        return comparison

    def between_thirds(key: str, ladders: list[Ladder], *parts: int) -> PooledComparison:
        sides = [[_thirds(ladder)[part] for ladder in ladders] for part in parts]
        strata = [
            (_members_of(theirs), _members_of(ours)) for theirs, ours in zip(*sides, strict=True)
        ]
        return combined([_label(key, side) for side in sides], strata)

    against_baseline = None
    if contenders := _by_baseline(members):
        baselines = f"its {len(contenders)} baselines"
        labels = next(iter(contenders)) if len(contenders) == 1 else baselines, f"{name} (pooled)"
        strata = [([experiments[baseline]], own) for baseline, own in contenders.items()]
        against_baseline = combined(labels, strata)
    trends, optima = {}, {}
    for key, ladders in _ladders(members).items():
        trends[key] = between_thirds(key, ladders, LOW, HIGH)
        if with_middle := [ladder for ladder in ladders if _thirds(ladder)[MIDDLE]]:
            low, high = (between_thirds(key, with_middle, end, MIDDLE) for end in (LOW, HIGH))
            if low.verdict.finding is high.verdict.finding is Finding.BETTER:
                optima[key] = low, high
    return SweepAnalysis(Pool(name, members), against_baseline, trends, optima)


def _pool_of(members: Members) -> Pool:
    first, *others = members
    return Pool(f"{first.name} and {len(others):,} more" if others else first.name, members)


def _by_baseline(members: Members) -> dict[str, Members]:
    """Members that share a baseline are one stratum, since they share its runs."""
    baselines = {member.settings.baseline for member in members}
    groups: dict[str, Members] = {}
    for member in members:
        if member.settings.baseline and member.name not in baselines:
            groups.setdefault(member.settings.baseline, []).append(member)
    return groups


def _ladders(members: Members) -> dict[str, list[Ladder]]:
    """For each swept number, the groups of members that differ in nothing else."""
    columns, found = varying_values([member.settings for member in members]), {}
    for key in columns:
        ladders: dict[tuple[Any, ...], Ladder] = {}
        for place, member in enumerate(members):
            if are_numbers([value := columns[key][place]]):
                others = tuple(column[place] for other, column in columns.items() if other != key)
                ladders.setdefault(others, {}).setdefault(value, []).append(member)
        if useful := [ladder for ladder in ladders.values() if len(ladder) > 1]:
            found[key] = useful
    return found


def _thirds(ladder: Ladder) -> list[Ladder]:
    """Contrasting the outer thirds has most of a regression's power, and assumes no shape."""
    values, third = sorted(ladder), round(len(ladder) / 3)
    parts = values[:third], values[third:-third], values[-third:]
    return [{value: ladder[value] for value in part} for part in parts]


def _members_of(ladder: Ladder) -> Members:
    return [member for members in ladder.values() for member in members]


def _label(key: str, ladders: list[Ladder]) -> str:
    values = sorted({value for ladder in ladders for value in ladder})
    span = f"{values[0]:g}" if len(values) == 1 else f"{values[0]:g}..{values[-1]:g}"
    return f"{key_ending(key)}={span}"
