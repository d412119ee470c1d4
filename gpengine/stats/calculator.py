"""Confidence intervals for a computational effort that a paper quotes without one."""

from functools import cached_property
from math import floor, log10
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from gpengine import limits
from gpengine.schema.settings import NUMBER, Count, Real, SettingError, Settings
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.beta_ratios import beta_effort_ratio
from gpengine.stats.effort import Effort, effort_of
from gpengine.stats.effort_limits import LIMITS
from gpengine.stats.interval import Interval
from gpengine.stats.options import Method
from gpengine.stats.outcomes import SuccessCurve
from gpengine.stats.restarts import Restarts, Z

# A quoted effort is taken to be rounded at its last digit that is not 0, but no coarser than this.
MIN_FIGURES = 3


class QuotedResult(Settings):
    """What a paper says of one experiment. Give `successes` or `effort`."""

    runs: Count = Field(le=limits.RUNS, description="The number of runs, n.")
    population: Count = Field(le=10**12, description="The population size, M.")
    generation: Annotated[int, NUMBER] = Field(
        ge=0, le=10**12, description="The generation j of the minimum, counted from 0."
    )
    successes: Count | None = Field(None, description="The runs that had succeeded by j.")
    effort: Real | None = Field(
        None, ge=1, description="The quoted E, if the successes are not given."
    )
    z: Real = Field(Z, gt=0, lt=1, description="The z that the paper uses.")

    @model_validator(mode="after")
    def _check_successes(self) -> Self:
        if (self.successes is None) == (self.effort is None):
            raise SettingError("successes", "give either this or the effort")
        if self.solved > self.runs:
            raise SettingError("successes", f"cannot be more than the {self.runs:,} runs")
        return self

    @cached_property
    def solved(self) -> int:
        """The number of successes by generation j, as given or as inferred from the effort."""
        return self.successes or self._successes_from(self.effort or 0)

    @property
    def cost(self) -> float:
        """The individuals that a run processes up to generation j: (j + 1) M."""
        return float((self.generation + 1) * self.population)

    def interval(self, analysis: Analysis = DEFAULT_ANALYSIS) -> Effort:
        """E with Walker's Wilson interval, which takes j as given."""
        point = np.array([self.cost]), np.array([self.solved]), np.array([self.generation])
        curve = SuccessCurve(*point, self.runs, self.population)
        restarts = Restarts(self.z, analysis.round_up)
        return effort_of(curve, restarts, analysis.tail, LIMITS[Method.WILSON])

    def _successes_from(self, effort: float) -> int:
        """The one count of successes that gives this E, with R rounded up or not: papers differ."""
        counts = np.arange(1, self.runs + 1)
        exact, rounded = (
            Restarts(self.z, round_up).effort(self.cost, counts / self.runs)
            for round_up in (False, True)
        )
        misses = np.minimum(abs(exact - effort), abs(rounded - effort))
        fits = counts[misses <= _last_digit(effort) / 2]
        if not len(fits):
            nearest = np.argmin(abs(exact - effort))
            message = f"fits no count; {counts[nearest]:,} successes give {exact[nearest]:,.0f}"
            raise SettingError("effort", message)
        if len(fits) > 1:
            message = f"fits {len(fits):,} counts, from {fits[0]:,} to {fits[-1]:,} successes"
            raise SettingError("effort", message)
        return int(fits[0])


def quoted_ratio(
    baseline: QuotedResult, candidate: QuotedResult, analysis: Analysis = DEFAULT_ANALYSIS
) -> Interval:
    """The baseline's E over the candidate's, with Walker's interval from Beta draws."""
    if baseline.z != candidate.z:
        raise SettingError("z", "must be the same for both results")
    efforts = baseline.interval(analysis), candidate.interval(analysis)
    return beta_effort_ratio(*efforts, Restarts(baseline.z, analysis.round_up), analysis.tail)


def _last_digit(value: float) -> float:
    """The place value of the last significant digit of a quoted number."""
    figures = len(f"{value:.12e}".split("e")[0].replace(".", "").rstrip("0"))
    return 10.0 ** (floor(log10(value)) + 1 - max(figures, MIN_FIGURES))
