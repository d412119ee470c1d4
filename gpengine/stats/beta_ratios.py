"""Walker's intervals for ratios, from independent Beta draws of each success proportion.

They are here to be set beside published figures. They cover less often than they claim.
"""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpengine.stats.effort import Effort
from gpengine.stats.effort_limits import SIMULATION_SEED
from gpengine.stats.interval import CONFIDENCE, Interval, tail_of
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.restarts import Restarts

DRAWS = 10_000


def beta_effort_ratio(
    baseline: Effort, candidate: Effort, restarts: Restarts, tail: float
) -> Interval:
    """The baseline's E over the candidate's, with limits from Beta draws of each P(j)."""
    if not (baseline.estimate and baseline.cost and candidate.estimate and candidate.cost):
        return Interval(None, 0.0, inf)  # Without a success there is no j to draw at.
    baseline_draws, candidate_draws = _draw_proportions(baseline, candidate)
    baseline_efforts = restarts.effort(baseline.cost, baseline_draws)
    ratios = baseline_efforts / restarts.effort(candidate.cost, candidate_draws)
    return Interval(baseline.estimate / candidate.estimate, *_quantiles(ratios, tail))


def beta_efficiency_ratio(
    baseline: Outcomes, candidate: Outcomes, *, confidence: float = CONFIDENCE
) -> Interval:
    """The candidate's success proportion over the baseline's, with limits from Beta draws."""
    baseline_draws, candidate_draws = _draw_proportions(baseline, candidate)
    estimate = None
    if baseline.successes and candidate.runs:
        estimate = candidate.successes / candidate.runs / (baseline.successes / baseline.runs)
    low, high = _quantiles(candidate_draws / baseline_draws, tail_of(confidence))
    return Interval(
        estimate, low if candidate.successes else 0.0, high if baseline.successes else inf
    )


def _draw_proportions(*sides: Effort | Outcomes) -> list[NDArray[Any]]:
    """For each side, draws from Beta(k + 1, n - k + 1), for k successes in n runs."""
    random = np.random.default_rng(SIMULATION_SEED)
    return [
        random.beta(side.successes + 1, side.runs - side.successes + 1, DRAWS) for side in sides
    ]


def _quantiles(draws: NDArray[Any], tail: float) -> list[float]:
    return np.quantile(draws, [tail, 1 - tail]).tolist()
