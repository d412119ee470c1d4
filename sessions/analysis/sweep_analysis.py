"""Analyses a parameter sweep: its pooled result, and the trend along each numeric setting.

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
# A slice through the sweep: members that differ in one numeric setting alone, by its value.
Slice = dict[float, Members]
LOW, MIDDLE, HIGH = range(3)


@dataclass(frozen=True)
class PooledComparison(Comparison[Pool]):
    """A stratified comparison of two pools of experiments.

    The baseline and the candidate list every stratum's members, and are not compared whole.
    """

    groups: Sequence[tuple[Pool, Pool]] = field(kw_only=True)

    @property
    def strata(self) -> Sequence[tuple[Sample, Sample]]:
        return self.groups

    @cached_property
    def outliers(self) -> dict[str, Interval]:
        """The candidates whose own Bonferroni-corrected intervals miss the pooled estimate."""
        pairs = [
            (baseline, member)
            for baseline, candidates in self.groups
            for member in candidates.members
        ]
        pooled, measure = self.verdict.interval.estimate, self.verdict.measure
        if pooled is None or len(pairs) < 2:
            return {}
        confidence = 1 - (1 - self.analysis.confidence) / len(pairs)
        intervals = {}
        for baseline, member in pairs:
            comparison = Comparison[Sample](baseline, member, 1, measure, self.analysis)
            intervals[member.name] = comparison.contrast(measure).interval(confidence)
        return {name: interval for name, interval in intervals.items() if pooled not in interval}


@dataclass(frozen=True)
class SweepAnalysis:
    """The result of `analyse_sweep`. A key is the dotted name of a swept setting."""

    whole: Pool
    against_baseline: PooledComparison | None
    trends: dict[str, PooledComparison]  # By key: its highest values against its lowest.
    # By key, where its middle values beat both ends: their comparisons with the low and high ends.
    interior_optima: dict[str, tuple[PooledComparison, PooledComparison]]


def analyse_sweep(
    experiments: Experiments,
    name: str,
    measure: Measure | str = DEFAULT_MEASURE,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> SweepAnalysis:
    """Compare a sweep's members with their baselines, and test each numeric setting for a trend.

    The family of each verdict is every pooled comparison and trend in the session.
    """
    members = sweep_members(experiments, name)
    # Koza's E would be minimised at one cost for all members, and could be worse than any one's.
    wanted = Measure.SUCCESS_EFFORT if measure == Measure.EFFORT else Measure(measure)
    family_size = sum(
        bool(_by_baseline(sweep)) + len(_slices(sweep))
        for sweep in find_sweeps(experiments).values()
    )

    def combined(labels: Sequence[str], strata: list[tuple[Members, Members]]) -> PooledComparison:
        baseline, candidate = (
            Pool(label, [member for pair in strata for member in pair[side]])
            for side, label in enumerate(labels)
        )
        groups = [(baseline, candidate)]
        if len(strata) > 1:
            groups = [
                (_pool_of(baselines), _pool_of(candidates)) for baselines, candidates in strata
            ]
        comparison = PooledComparison(
            baseline, candidate, family_size, wanted, analysis, groups=groups
        )
        _ = comparison.verdict  # It may need the histories, and so an open session.
        return comparison

    def between_thirds(key: str, slices: list[Slice], *parts: int) -> PooledComparison:
        sides = [[_thirds(by_value)[part] for by_value in slices] for part in parts]
        strata = [
            (_members_of(baseline), _members_of(candidate))
            for baseline, candidate in zip(*sides, strict=True)
        ]
        return combined([_label(key, side) for side in sides], strata)

    against_baseline = None
    if by_baseline := _by_baseline(members):
        baseline_label = f"its {len(by_baseline)} baselines"
        if len(by_baseline) == 1:
            [baseline_label] = by_baseline
        labels = baseline_label, f"{name} (pooled)"
        strata = [
            ([experiments[baseline]], candidates) for baseline, candidates in by_baseline.items()
        ]
        against_baseline = combined(labels, strata)
    trends, optima = {}, {}
    for key, slices in _slices(members).items():
        trends[key] = between_thirds(key, slices, LOW, HIGH)
        if with_middle := [by_value for by_value in slices if _thirds(by_value)[MIDDLE]]:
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


def _slices(members: Members) -> dict[str, list[Slice]]:
    """For each swept number, the groups of members that differ in nothing else."""
    columns = varying_values([member.settings for member in members])
    found = {}
    for key in columns:
        slices: dict[tuple[Any, ...], Slice] = {}
        for index, member in enumerate(members):
            value = columns[key][index]
            if are_numbers([value]):
                others = tuple(column[index] for other, column in columns.items() if other != key)
                slices.setdefault(others, {}).setdefault(value, []).append(member)
        if useful := [by_value for by_value in slices.values() if len(by_value) > 1]:
            found[key] = useful
    return found


def _thirds(by_value: Slice) -> list[Slice]:
    """Split a slice into its lowest, middle and highest values.

    Contrasting the outer thirds has most of a regression's power, and assumes no shape.
    """
    values, third = sorted(by_value), round(len(by_value) / 3)
    parts = values[:third], values[third:-third], values[-third:]
    return [{value: by_value[value] for value in part} for part in parts]


def _members_of(by_value: Slice) -> Members:
    return [member for members in by_value.values() for member in members]


def _label(key: str, slices: list[Slice]) -> str:
    values = sorted({value for by_value in slices for value in by_value})
    span = f"{values[0]:g}" if len(values) == 1 else f"{values[0]:g}..{values[-1]:g}"
    return f"{key_ending(key)}={span}"
