"""Compares a candidate experiment with its baseline, and gives a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from gpengine.stats import Interval
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.contrast import Contrast
from gpengine.stats.equal_cost import Pair, without_errors
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.options import Cost
from gpengine.stats.verdict import Finding, Verdict, judge_strata
from sessions.analysis.family import Families
from sessions.experiments.race import Race
from sessions.experiments.sample import Sample
from sessions.experiments.stored import Experiments, StoredExperiment
from sessions.session import Session


@dataclass(frozen=True)
class Comparison[Side: Sample]:
    """A baseline and a candidate, with their verdict and confidence intervals, which are cached."""

    baseline: Side
    candidate: Side
    family_size: int
    wanted_measure: Measure
    analysis: Analysis
    race: Race | None = None

    @property
    def provisional(self) -> bool:
        """Whether either side still has planned runs to do."""
        return not (self.baseline.finished and self.candidate.finished)

    @property
    def extended(self) -> bool:
        """Whether either side was given more runs after some had finished."""
        return self.baseline.extended or self.candidate.extended

    @property
    def strata(self) -> Sequence[tuple[Sample, Sample]]:
        """The (baseline, candidate) pairs that are compared separately and then combined."""
        return [(self.baseline, self.candidate)]

    @property
    def same_goal(self) -> bool:
        return all(baseline.goal == candidate.goal for baseline, candidate in self.strata)

    @cached_property
    def verdict(self) -> Verdict:
        """The verdict, corrected for interim looks and for multiple comparisons."""
        return judge_strata(
            self._outcomes_by_stratum(self.analysis.cost),
            at_planned_end=not (self.provisional or self.extended),
            family_size=self.family_size,
            measure=self.wanted_measure,
            analysis=self.analysis,
        )

    @property
    def finding(self) -> Finding:
        """The finding on the wanted measure: a verdict on final error says nothing of effort."""
        answers = self.verdict.answers(self.wanted_measure)
        return self.verdict.finding if answers else Finding.INCONCLUSIVE

    @property
    def wanted_interval(self) -> Interval:
        """The wanted measure's confidence interval, even if the verdict rests on another."""
        return self.interval(self.wanted_measure)

    def interval(self, measure: Measure | str, cost: Cost | None = None) -> Interval:
        """Return a measure's confidence interval.

        It is not corrected for interim looks or for multiple comparisons.
        """
        key = Measure(measure), cost or self.analysis.cost
        if key == (self.verdict.measure, self.analysis.cost):
            return self.verdict.interval
        if key not in self._intervals:
            self._intervals[key] = self.contrast(*key).interval()
        return self._intervals[key]

    def contrast(self, measure: Measure, cost: Cost | None = None) -> Contrast:
        """Return the two sides' outcomes, ready to be compared on one measure."""
        strata = self._outcomes_by_stratum(cost or self.analysis.cost)
        return Contrast(strata, measure, self.analysis)

    def outcomes(self, cost: Cost | None = None) -> Pair:
        """Return all the runs of each side, not cut back to an equal cost."""
        return self._pair(self.baseline, self.candidate, cost or self.analysis.cost)

    def _outcomes_by_stratum(self, cost: Cost) -> list[Pair]:
        return [self._pair(baseline, candidate, cost) for baseline, candidate in self.strata]

    def _pair(self, baseline: Sample, candidate: Sample, cost: Cost) -> Pair:
        key = baseline, candidate, cost
        if key not in self._pairs:
            self._pairs[key] = on_one_scale(*key)
        return self._pairs[key]

    @cached_property
    def _pairs(self) -> dict[tuple[Sample, Sample, Cost], Pair]:
        return {}

    @cached_property
    def _intervals(self) -> dict[tuple[Measure, Cost], Interval]:
        return {}


def on_one_scale(baseline: Sample, candidate: Sample, cost: Cost) -> Pair:
    """Return both sides' outcomes, without their errors if the goals differ."""
    baseline_outcomes, candidate_outcomes = baseline.outcomes(cost), candidate.outcomes(cost)
    if baseline.goal != candidate.goal:
        return without_errors(baseline_outcomes), without_errors(candidate_outcomes)
    return baseline_outcomes, candidate_outcomes


ExperimentComparison = Comparison[StoredExperiment]


def compare(
    session: Session,
    baseline: str,
    candidate: str,
    measure: Measure | str = DEFAULT_MEASURE,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> ExperimentComparison:
    """Compare two experiments of a session, given their names."""
    pairs = [(baseline, candidate)]
    [comparison] = compare_pairs(session.experiments, pairs, Measure(measure), analysis)
    _ = comparison.verdict  # It may need the histories, and so an open session.
    return comparison


def compare_pairs(
    experiments: Experiments,
    pairs: Iterable[tuple[str, str]],
    measure: Measure,
    analysis: Analysis,
    least_family: int = 1,
) -> list[ExperimentComparison]:
    """Compare (baseline, candidate) pairs. A pair's family does not depend on the other pairs."""
    families, comparisons = Families(experiments), []
    for names in pairs:
        baseline, candidate = experiments.pair(*names)
        family_size = max(families.size(baseline, candidate), least_family)
        race = experiments.races.get((baseline.name, candidate.name))
        pair_analysis = analysis
        if race and not analysis.margin:
            pair_analysis = analysis.model_copy(update={"margin": race.analysis.margin})
        fresh = Comparison(baseline, candidate, family_size, measure, pair_analysis, race)
        # A pair with no new runs keeps its comparison, and so what has been computed for it.
        keys = baseline.key, candidate.key
        cached = experiments.comparisons.get(keys)
        if cached != fresh:
            cached = experiments.comparisons[keys] = fresh
        comparisons.append(cached)
    return comparisons


def baseline_pairs(
    experiments: Experiments, names: Sequence[str], baseline: str | None = None
) -> list[tuple[str, str]]:
    """Return a (baseline, candidate) pair for each named experiment that has a baseline.

    That is the given baseline, or else the experiment's own, or else the oldest experiment.
    """
    declared = {stored.settings.baseline for stored in experiments.values()} - {None}
    pairs, oldest = [], experiments.oldest if experiments else None
    for candidate in (experiments[name] for name in names):
        against = experiments[baseline].name if baseline else candidate.settings.baseline
        if oldest and not against and candidate.name not in declared:
            against = oldest.name if not declared or oldest.goal == candidate.goal else None
        if against and against != candidate.name:
            pairs.append((against, candidate.name))
    return pairs
