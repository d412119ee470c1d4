"""The methods that give confidence limits for minimum computational effort.

Each takes the minimum and the error rate of one limit (`tail`), and returns (low, high).
"""

from collections.abc import Callable
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri

from gpengine.stats.options import Method
from gpengine.stats.outcomes import SuccessCurve
from gpengine.stats.proportion import exact_lower, exact_upper, wilson
from gpengine.stats.restarts import Restarts

RESAMPLES = 10_000
SIMULATION_SEED = 0


class Minimum(NamedTuple):
    """The point of least effort on a success curve that has at least one success."""

    curve: SuccessCurve
    position: int
    restarts: Restarts

    @property
    def successes(self) -> int:
        return int(self.curve.successes[self.position])

    def efforts_at(self, low_share: float, high_share: float) -> tuple[float, float]:
        """Convert confidence limits on the success proportion here to limits on the effort."""
        low, high = self.restarts.effort(self.curve.cost[self.position], [high_share, low_share])
        return float(low), float(high)


def unseen_minimum(curve: SuccessCurve, restarts: Restarts, tail: float) -> float:
    """The least effort that is credible at a cost where no run has succeeded.

    It is the least possible cost times R(the exact upper limit for no successes).
    """
    return float(restarts.effort(curve.least_cost, exact_upper(0, curve.runs, tail)))


def _robust(minimum: Minimum, tail: float, least_share: float = 0.75) -> tuple[float, float]:
    """The least efforts at the Clopper-Pearson limits of the success proportion at each cost.

    The lower limit considers only the costs with at least `least_share` of the minimum's successes.
    """
    curve, effort = minimum.curve, minimum.restarts.effort
    rivals = curve.successes >= least_share * minimum.successes
    lows = effort(curve.cost[rivals], exact_upper(curve.successes[rivals], curve.runs, tail))
    # The least of many noisy efforts is too low, so the upper limit spends a smaller error rate.
    looks = max(4, round(2 * log(len(curve.cost))))
    highs = effort(curve.cost, exact_lower(curve.successes, curve.runs, tail / looks))
    return float(lows.min()), float(highs.min())


def _strict(minimum: Minimum, tail: float) -> tuple[float, float]:
    """`_robust`, with the lower limit taken over every cost, even those with no success."""
    low, high = _robust(minimum, tail, least_share=0)
    return min(low, unseen_minimum(minimum.curve, minimum.restarts, tail)), high


def _wilson(minimum: Minimum, tail: float) -> tuple[float, float]:
    """The efforts at Wilson's limits for the success proportion at the minimum."""
    proportion = wilson(minimum.successes, minimum.curve.runs, tail)
    return minimum.efforts_at(proportion.low, proportion.high)


def _beta(minimum: Minimum, tail: float) -> tuple[float, float]:
    """The efforts at the quantiles of Beta(k + 1, n - k + 1), for k successes in n runs."""
    failures = minimum.curve.runs - minimum.successes
    return minimum.efforts_at(*betaincinv(minimum.successes + 1, failures + 1, [tail, 1 - tail]))


def _normal(minimum: Minimum, tail: float) -> tuple[float, float]:
    """The efforts at the normal approximation's limits, p ± z sqrt(p (1 - p) / n)."""
    proportion = minimum.successes / minimum.curve.runs
    half_width = -ndtri(tail) * sqrt(proportion * (1 - proportion) / minimum.curve.runs)
    return minimum.efforts_at(max(proportion - half_width, 0), proportion + half_width)


def bootstrap(minimum: Minimum, tail: float, resamples: int = RESAMPLES) -> tuple[float, float]:
    """Percentiles of E over resamples of the runs, each drawn one cost at a time."""
    curve, random = minimum.curve, np.random.default_rng(SIMULATION_SEED)
    needed = minimum.restarts.effort(1, np.arange(curve.runs + 1) / curve.runs)
    solved, least, earlier = np.zeros(resamples, np.int64), np.full(resamples, inf), 0
    for cost, successes in zip(curve.cost.tolist(), curve.successes.tolist(), strict=True):
        chance_if_unsolved = (successes - earlier) / (curve.runs - earlier)
        solved += random.binomial(curve.runs - solved, chance_if_unsolved)
        np.minimum(least, cost * needed[solved], out=least)
        earlier = successes
    low, high = np.quantile(least, [tail, 1 - tail], method="inverted_cdf")
    return float(low), float(high)


Limits = Callable[[Minimum, float], tuple[float, float]]

LIMITS: dict[Method, Limits] = {
    Method.ROBUST: _robust,
    Method.STRICT: _strict,
    Method.WILSON: _wilson,
    Method.BETA: _beta,
    Method.NORMAL: _normal,
    Method.BOOTSTRAP: bootstrap,
}
