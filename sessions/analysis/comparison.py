"""Two experiments of a session, compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from gpengine.stats import Interval, Outcomes
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from gpengine.stats.verdict import Finding, Verdict, judge
from sessions.analysis.family import Families
from sessions.analysis.race import Race
from sessions.analysis.sample import Sample
from sessions.session import Session
from sessions.stored import Experiments, StoredExperiment


@dataclass(frozen=True)
class Comparison[Side: Sample]:
    baseline: Side
    candidate: Side
    family_size: int
    wanted_measure: Measure
    analysis: Analysis
    race: Race | None = None

    @property
    def provisional(self) -> bool:
        return not (self.baseline.finished and self.candidate.finished)

    @property
    def extended(self) -> bool:
        return self.baseline.extended or self.candidate.extended

    @property
    def same_goal(self) -> bool:
        return self.baseline.goal == self.candidate.goal

    @cached_property
    def verdict(self) -> Verdict:
        return judge(
            *self.outcomes(),
            at_planned_end=not (self.provisional or self.extended),
            family_size=self.family_size,
            measure=self.wanted_measure,
            analysis=self.analysis,
        )

    @property
    def finding(self) -> Finding:
        """On the question asked: a verdict on final error is no finding about effort."""
        answers = self.verdict.answers(self.wanted_measure)
        return self.verdict.finding if answers else Finding.INCONCLUSIVE

    @cached_property
    def wanted_interval(self) -> Interval:
        """The wanted measure, even where the verdict has to rest on another."""
        verdict, wanted = self.verdict, self.wanted_measure
        return verdict.interval if verdict.measure is wanted else self.interval(wanted)

    def interval(self, measure: Measure, cost: Cost | None = None) -> Interval:
        return measure.between(*self.outcomes(cost), self.analysis)

    def outcomes(self, cost: Cost | None = None) -> tuple[Outcomes, Outcomes]:
        if (cost := cost or self.analysis.cost) not in self._outcomes:
            theirs, ours = self.baseline.outcomes(cost), self.candidate.outcomes(cost)
            if not self.same_goal:  # The errors are on different scales.
                ours.final_error = ours.test_error = None
            self._outcomes[cost] = theirs, ours
        return self._outcomes[cost]

    @cached_property
    def _outcomes(self) -> dict[Cost, tuple[Outcomes, Outcomes]]:
        return {}


ExperimentComparison = Comparison[StoredExperiment]


def compare(
    session: Session,
    baseline: str,
    candidate: str,
    measure: Measure | str = Measure.EFFORT,
    analysis: Analysis = DEFAULT_ANALYSIS,
) -> ExperimentComparison:
    pairs = [(baseline, candidate)]
    return compare_pairs(session.experiments, pairs, Measure(measure), analysis)[0]


def compare_pairs(
    experiments: Experiments, pairs: Iterable[tuple[str, str]], measure: Measure, analysis: Analysis
) -> list[ExperimentComparison]:
    """Compare (baseline, candidate) pairs. A pair's family does not depend on the other pairs."""
    families, comparisons = Families(experiments), []
    for names in pairs:
        baseline, candidate = experiments.pair(*names)
        family_size = families.size(baseline, candidate)
        race, terms = experiments.races.get((baseline.name, candidate.name)), analysis
        if race and not analysis.margin:
            terms = analysis.model_copy(update={"margin": race.analysis.margin})
        fresh = Comparison(baseline, candidate, family_size, measure, terms, race)
        # A pair with no new runs keeps its comparison, and so what has been computed for it.
        if (known := experiments.comparisons.get(keys := (baseline.key, candidate.key))) != fresh:
            known = experiments.comparisons[keys] = fresh
        comparisons.append(known)
    return comparisons


def baseline_pairs(
    experiments: Experiments, names: Sequence[str], baseline: str | None = None
) -> list[tuple[str, str]]:
    """Each against the given baseline, or else its own, or else the oldest experiment."""
    declared = {each.settings.baseline for each in experiments.values()} - {None}
    pairs, oldest = [], experiments.oldest if experiments else None
    for candidate in (experiments[name] for name in names):
        against = experiments[baseline].name if baseline else candidate.settings.baseline
        if oldest and not against and candidate.name not in declared:
            against = oldest.name if not declared or oldest.goal == candidate.goal else None
        if against and against != candidate.name:
            pairs.append((against, candidate.name))
    return pairs
