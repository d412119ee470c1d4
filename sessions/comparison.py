"""Two experiments of a session, compared."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from gpengine.errors import InputError
from gpengine.stats import Interval
from gpengine.stats.analysis import Analysis, Cost
from gpengine.stats.measures import Measure
from gpengine.stats.verdict import Verdict, judge
from sessions.session import Session
from sessions.stored import Experiments, StoredExperiment


@dataclass(frozen=True)
class Comparison:
    baseline: StoredExperiment
    candidate: StoredExperiment
    family_size: int
    wanted_measure: Measure
    analysis: Analysis

    @property
    def provisional(self) -> bool:
        return not (self.baseline.finished and self.candidate.finished)

    @property
    def extended(self) -> bool:
        return self.baseline.extended or self.candidate.extended

    @property
    def costs_differ(self) -> bool:
        return bool(self.baseline.settings.stages or self.candidate.settings.stages)

    @cached_property
    def verdict(self) -> Verdict:
        return judge(
            self.baseline.summary(self.analysis).outcomes,
            self.candidate.summary(self.analysis).outcomes,
            at_planned_end=not (self.provisional or self.extended),
            family_size=self.family_size,
            measure=self.wanted_measure,
            analysis=self.analysis,
        )

    @cached_property
    def wanted_interval(self) -> Interval:
        """The wanted measure, even where the verdict has to rest on another."""
        verdict = self.verdict
        wanted = self.wanted_measure
        return verdict.interval if verdict.measure is wanted else self.interval(wanted)

    def interval(self, measure: Measure, cost: Cost | None = None) -> Interval:
        analysis = replace(self.analysis, cost=cost or self.analysis.cost)
        baseline, candidate = self.baseline.summary(analysis), self.candidate.summary(analysis)
        return measure.between(baseline.outcomes, candidate.outcomes, analysis)


def compare(
    session: Session,
    baseline: str,
    candidate: str,
    measure: Measure = Measure.EFFORT,
    analysis: Analysis = Analysis(),
) -> Comparison:
    if baseline == candidate:
        raise InputError(f'"{baseline}" cannot be compared with itself')
    return compare_pairs(session.experiments, [(baseline, candidate)], measure, analysis)[0]


def compare_pairs(
    experiments: Experiments, pairs: Iterable[tuple[str, str]], measure: Measure, analysis: Analysis
) -> list[Comparison]:
    """Compare (baseline, candidate) pairs. A pair's family does not depend on the other pairs."""
    declared = Counter(stored.settings.baseline for stored in experiments.values())
    comparisons = []
    for baseline_name, candidate_name in pairs:
        baseline, candidate = experiments[baseline_name], experiments[candidate_name]
        # A pair picked on the spot could have been any experiment against this baseline.
        planned = candidate.settings.baseline == baseline.name
        family_size = declared[baseline.name] if planned else len(experiments) - 1
        comparisons.append(Comparison(baseline, candidate, family_size, measure, analysis))
    return comparisons


def declared_pairs(experiments: Experiments) -> list[tuple[str, str]]:
    return [
        (stored.settings.baseline, stored.name)
        for stored in experiments.values()
        if stored.settings.baseline
    ]


def pairs_against(experiments: Experiments, baseline: str) -> list[tuple[str, str]]:
    return [(baseline, name) for name in experiments if name != baseline]
