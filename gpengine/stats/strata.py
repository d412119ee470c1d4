"""A stratified comparison of success rates: it compares within each stratum, and then combines.

Adding the strata up first could reverse the answer (Simpson's paradox). A rate is successes for
each unit of cost, so a ratio of rates is a success-effort ratio. If every run costs 1, it is a
ratio of success proportions. docs/statistics.md has the formulas.
"""

from collections.abc import Sequence
from math import copysign, exp, inf, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, ndtr, ndtri, xlogy
lazy from scipy.optimize import brentq

from gpengine.stats.equal_cost import Pair
from gpengine.stats.interval import Interval
from gpengine.stats.outcomes import CostTotals, Outcomes

# The evidence for a winner is averaged over these log ratios, with these weights.
LOG_RATIOS = np.array([0.1, 0.2, 0.4, 0.8, 1.6])
WEIGHTS = np.array([0.05, 0.15, 0.4, 0.3, 0.1])
# At an error rate of 5%, a winner needs evidence of 3 / 0.05 = 60.
EVIDENCE = 3
FARTHEST_LOG_RATIO = 40.0
MAX_Z = 40.0


class _Side(NamedTuple):
    """One side's figures, with a value for each stratum."""

    successes: NDArray[Any]
    cost: NDArray[Any]
    dispersion: NDArray[Any]  # The variance of its successes, as a multiple of Poisson's.
    dispersion_if_ahead: NDArray[Any]

    @classmethod
    def of(cls, totals: Sequence[CostTotals]) -> _Side:
        columns = CostTotals(*np.array(totals, np.float64).reshape(-1, len(CostTotals._fields)).T)
        successes, cost = np.asarray(columns.successes), columns.solved_cost + columns.failed_cost
        rate, squares = successes / cost, columns.solved_squares + columns.failed_squares
        spread = successes - 2 * rate * columns.solved_cost + rate**2 * squares
        # The side that is ahead may just not have met its first long failure yet.
        unseen = np.maximum(1, (rate * columns.greatest_cost) ** 2)
        return cls(
            successes,
            np.asarray(cost),
            (spread + 1) / (successes + 1),
            (spread + unseen) / (successes + 1),
        )


class RateRatio:
    """The candidates' success rate over their baselines'. Strata with no success are left out.

    With `per_run`, every run costs 1.
    """

    def __init__(self, strata: Sequence[Pair], per_run: bool = False) -> None:
        useful = [
            [_unit_costs(side) if per_run else side.totals for side in pair]
            for pair in strata
            if all(side.runs for side in pair) and any(side.successes for side in pair)
        ]
        self._baseline = _Side.of([baseline for baseline, _ in useful])
        self._candidate = _Side.of([candidate for _, candidate in useful])
        self._log_costs = np.log(self._candidate.cost / self._baseline.cost)

    @property
    def estimate(self) -> float | None:
        """Mantel and Haenszel's rate ratio, or None if no baseline has a success."""
        share = expit(self._log_costs)
        below = float(self._baseline.successes @ share)
        return float(self._candidate.successes @ (1 - share)) / below if below else None

    def interval(self, tail: float) -> Interval:
        """The confidence interval: the ratios that the test does not reject."""
        if not len(self._log_costs):
            return Interval(None, 0.0, inf)
        critical, estimate = -float(ndtri(tail)), self.estimate
        low, high = exp(self._limit(critical, 1)), exp(-self._limit(critical, -1))
        if estimate is None:
            return Interval(None, low, high)
        return Interval(estimate, min(low, estimate), max(high, estimate))

    def sequential_alpha(self, alpha: float) -> float:
        """The error rate for one look, so that any number of looks have `alpha` between them."""
        information = self._test(0)[1] if len(self._log_costs) else 0.0

        def excess(z: float) -> float:
            logs = z * LOG_RATIOS * sqrt(information) - LOG_RATIOS**2 * information / 2
            return float(np.logaddexp.reduce(logs + np.log(WEIGHTS))) - log(EVIDENCE / alpha)

        if excess(MAX_Z) < 0:
            return 0.0
        return 2 * float(ndtr(-brentq(excess, 0, MAX_Z)))

    def _limit(self, critical: float, sign: int) -> float:
        """The log of the lower limit or, with a sign of -1, of one over the upper limit."""

        def excess(log_ratio: float) -> float:
            return sign * self._test(sign * log_ratio)[0] - critical

        # Searching on one side of 0 makes the limit pass 1 exactly when the test rejects that.
        if excess(0) > 0:
            return brentq(excess, 0, FARTHEST_LOG_RATIO, xtol=1e-7)
        if excess(-FARTHEST_LOG_RATIO) <= 0:
            return -inf
        return brentq(excess, -FARTHEST_LOG_RATIO, 0, xtol=1e-7)

    def _test(self, log_ratio: float) -> tuple[float, float]:
        """The z statistic for the hypothesis that this is the log ratio, and the information."""
        baseline, candidate = self._baseline, self._candidate
        successes = baseline.successes + candidate.successes
        candidate_share = expit(self._log_costs + log_ratio)
        baseline_share = expit(-self._log_costs - log_ratio)
        surplus = candidate.successes * baseline_share - baseline.successes * candidate_share
        is_ahead = surplus > 0
        dispersion = np.where(
            is_ahead,
            candidate_share * baseline.dispersion + baseline_share * candidate.dispersion_if_ahead,
            candidate_share * baseline.dispersion_if_ahead + baseline_share * candidate.dispersion,
        )
        deviance = 2 * (
            xlogy(baseline.successes, baseline.successes / (successes * baseline_share))
            + xlogy(candidate.successes, candidate.successes / (successes * candidate_share))
        )
        z = np.where(is_ahead, 1, -1) * np.sqrt(np.maximum(deviance, 0) / dispersion)
        information = successes * candidate_share * baseline_share / dispersion
        total = float(information.sum())
        by_deviance = float(z @ np.sqrt(information))
        score = float((surplus / dispersion).sum())
        half_a_success = total / float((information * dispersion).sum()) / 2  # For continuity.
        by_score = copysign(max(abs(score) - half_a_success, 0), score)
        # Deviances add up a bias over many strata of few successes, and the score is too bold in
        # one lopsided stratum. So whichever is nearer to 0 is taken.
        return sorted([by_deviance, by_score, 0])[1] / sqrt(total), total


def _unit_costs(outcomes: Outcomes) -> CostTotals:
    """The cost totals if every run cost 1."""
    successes, failures = outcomes.successes, outcomes.runs - outcomes.successes
    return CostTotals(successes, successes, successes, failures, failures, 1, 1)
