"""Compares a candidate with a baseline on one measure, in one pair or across several (strata)."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpengine.stats.analysis import Analysis
from gpengine.stats.equal_cost import (
    MAX_OVERSPEND,
    Pair,
    Truncated,
    cost_of_a_failure,
    lesser_budget,
    truncate_at_cost,
)
from gpengine.stats.interval import Interval, tail_of
from gpengine.stats.means import TestedInterval
from gpengine.stats.measures import Measure
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.paired import on_shared_splits, paired_chance_of_lower, shared_splits
from gpengine.stats.ranks import RankSums
from gpengine.stats.ratios import efficiency_ratio, effort_ratio, success_effort_ratio
from gpengine.stats.strata import RateRatio

AT_EQUAL_COST = (Measure.EFFICIENCY, Measure.FINAL_ERROR)


class Contrast:
    """The comparison of candidates with their baselines on one measure.

    A success proportion or a final error is taken at the lesser of a pair's two budgets.
    Errors on shared splits of a table are compared in pairs.
    """

    def __init__(self, strata: Sequence[Pair], measure: Measure, analysis: Analysis) -> None:
        self.measure, self._analysis = measure, analysis
        self.is_stratified = len(strata) > 1
        strata = [
            on_shared_splits(*pair)
            for pair in strata
            if all(has_data_for(side, measure) for side in pair)
        ]
        self.paired_splits = shared_splits(strata) if measure.is_error else 0
        self._rank_sums: dict[tuple[Pair, ...], RankSums] = {}  # For a second confidence level.
        self._budgets = list(map(lesser_budget, strata))
        self._sides = [
            (Truncated(baseline, baseline), Truncated(candidate, candidate))
            for baseline, candidate in strata
        ]
        if measure in AT_EQUAL_COST:
            self._sides = [
                (
                    truncate_at_cost(baseline, cost, measure.is_error),
                    truncate_at_cost(candidate, cost, measure.is_error),
                )
                for (baseline, candidate), cost in zip(strata, self._budgets, strict=True)
            ]

    @property
    def strata(self) -> list[Pair]:
        """The runs as they are compared, in the strata that have what the measure needs."""
        return [
            (baseline.rounded_down, candidate.rounded_down) for baseline, candidate in self._sides
        ]

    @property
    def costs(self) -> tuple[float, ...]:
        """The distinct costs of comparison, or none if a side could not be cut back."""
        # Imported runs whose costs are not known count as 1 each.
        if self.measure not in AT_EQUAL_COST or set(self._budgets) == {1}:
            return ()
        pairs = zip(self.strata, self._budgets, strict=True)
        is_equal = all(
            side.cost.max() <= cost * MAX_OVERSPEND for pair, cost in pairs for side in pair
        )
        return tuple(sorted(set(self._budgets))) if is_equal else ()

    def interval(self, confidence: float | None = None) -> Interval:
        """The measure and its confidence interval, at the analysis's level unless one is given."""
        confidence = confidence or self._analysis.confidence
        plain = self._interval_of(self.strata, confidence)
        if all(side.rounded_down is side.rounded_up for pair in self._sides for side in pair):
            return plain
        # The cost falls within a generation, so each limit gives that to the side that widens it.
        for_low = [
            (baseline.rounded_up, candidate.rounded_down) for baseline, candidate in self._sides
        ]
        for_high = [
            (baseline.rounded_down, candidate.rounded_up) for baseline, candidate in self._sides
        ]
        low = self._interval_of(for_low, confidence).low
        high = self._interval_of(for_high, confidence).high
        return Interval(plain.estimate, min(low, plain.low), max(high, plain.high))

    def chance_of_lower(self, strata: Sequence[Pair], confidence: float) -> TestedInterval:
        """The chance that the candidate's error is the lower, in these strata."""
        if self.paired_splits:
            paired = ((pair, *self._errors_of(pair)) for pair in strata)
            return paired_chance_of_lower(paired, tail_of(confidence))
        if (key := tuple(strata)) not in self._rank_sums:
            self._rank_sums[key] = RankSums(map(self._errors_of, strata))
        return self._rank_sums[key].chance_of_lower(tail_of(confidence))

    def _errors_of(self, pair: Pair) -> tuple[NDArray[Any], NDArray[Any]]:
        return ranked_errors(pair[0], self.measure), ranked_errors(pair[1], self.measure)

    def overspend(self, winner: int) -> float:
        """How many times as much the baseline (0) or the candidate (1) spent as the other side."""
        if self.measure.counts_cost:
            return 1.0
        return fmean(self._spending_ratio(pair[winner], pair[1 - winner]) for pair in self.strata)

    def _spending_ratio(self, winner: Outcomes, loser: Outcomes) -> float:
        if self.measure is Measure.TEST_ERROR:
            return float(winner.cost.mean() / loser.cost.mean())
        spent = cost_of_a_failure(winner) or float(winner.cost.max())
        return spent / (cost_of_a_failure(loser) or loser.budget)

    def _interval_of(self, strata: Sequence[Pair], confidence: float) -> Interval:
        measure, analysis = self.measure, self._analysis
        if measure.is_error:
            return self.chance_of_lower(strata, confidence)
        if self.is_stratified or not strata:
            return RateRatio(strata, measure is Measure.EFFICIENCY).interval(tail_of(confidence))
        if measure is Measure.EFFICIENCY:
            return efficiency_ratio(*strata[0], confidence=confidence)
        if measure is Measure.SUCCESS_EFFORT:
            return success_effort_ratio(*strata[0], confidence=confidence)
        return effort_ratio(
            *strata[0],
            method=analysis.method_for_pairs,
            z=analysis.z,
            confidence=confidence,
            round_up=analysis.round_up,
        )


def ranked_errors(outcomes: Outcomes, measure: Measure) -> NDArray[Any]:
    """The errors to rank runs by. Solved runs tie for the best final error."""
    errors = getattr(outcomes, measure)
    return np.where(outcomes.solved, -np.inf, errors) if measure is Measure.FINAL_ERROR else errors


def usable_measure(wanted: Measure, strata: Sequence[Sequence[Outcomes]]) -> Measure:
    """The wanted measure, or the one that stands in when these runs cannot support it."""
    sides = [side for pair in strata for side in pair]
    if not (wanted.is_error or any(side.successes for side in sides)):
        has_tests = all(side.test_error is not None for side in sides)
        return Measure.TEST_ERROR if has_tests else Measure.FINAL_ERROR
    # E cannot credit a run that is given up, and has no one cut-off that suits several strata.
    lacks_effort = len(strata) > 1 or any(side.ends_early or not side.successes for side in sides)
    return Measure.SUCCESS_EFFORT if wanted is Measure.EFFORT and lacks_effort else wanted


def has_data_for(outcomes: Outcomes, measure: Measure) -> bool:
    return outcomes.runs > 0 and (not measure.is_error or getattr(outcomes, measure) is not None)
