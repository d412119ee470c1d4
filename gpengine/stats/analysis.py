"""The settings of a statistical analysis."""

from typing import Annotated

from pydantic import Field

from gpengine.schema.settings import Count, Real, Settings
from gpengine.stats.effort import Effort, computational_effort
from gpengine.stats.interval import CONFIDENCE, tail_of
from gpengine.stats.options import Cost, Method
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.restarts import Restarts, Z

Factor = Annotated[Real, Field(gt=1, le=1000)]


class Analysis(Settings):
    """The options that measures are computed with: cost unit, confidence level, z and so on."""

    cost: Cost = Field(
        Cost.INDIVIDUALS,
        description="individuals is Koza's unit. adjusted weights each scoring by the share of "
        "cases used. goal_only leaves the early stages out, which flatters staged runs.",
    )
    confidence: Real = Field(
        CONFIDENCE, ge=0.5, le=0.999999, description="The level of intervals, such as 0.95."
    )
    z: Real = Field(Z, gt=0, lt=1, description="The chance of a solution that E has to buy.")
    method: Method = Field(
        Method.STRICT,
        description="The interval for E: strict, robust, wilson, beta, normal or bootstrap. "
        "Comparisons use robust if it is chosen, and otherwise strict.",
    )
    round_up: bool = Field(False, description="Round the runs needed up, as Koza did.")
    margin: Factor | None = Field(
        None,
        description="Call two experiments equivalent when their ratio is surely within this "
        "factor of 1, such as 1.25.",
    )
    best_of: Count = Field(10, le=10**9, description="N, for the expected best of N runs.")
    budget: Real | None = Field(
        None,
        ge=1,
        description="The cost at which the effective measures are stated. By default, the most "
        "that a run of any experiment in the session can cost.",
    )

    @property
    def restarts(self) -> Restarts:
        return Restarts(self.z, self.round_up)

    @property
    def tail(self) -> float:
        """The error rate of each confidence limit: (1 - confidence) / 2."""
        return tail_of(self.confidence)

    @property
    def method_for_pairs(self) -> Method:
        """The interval method for comparisons: robust if it is chosen, and otherwise strict.

        The other methods' coverage is too low for a verdict to rest on them.
        """
        return Method.ROBUST if self.method is Method.ROBUST else Method.STRICT

    def effort(self, outcomes: Outcomes) -> Effort:
        """Koza's minimum computational effort, with these options."""
        return computational_effort(
            outcomes,
            method=self.method,
            z=self.z,
            confidence=self.confidence,
            round_up=self.round_up,
        )


DEFAULT_ANALYSIS = Analysis()
