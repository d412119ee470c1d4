"""A known truth to draw simulated experiments from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, model_validator

from gpengine import limits
from gpengine.schema.settings import Count, SettingError, Settings
from gpengine.stats.measures import Measure
from gpengine.stats.outcomes import CostTotals, Outcomes, SuccessCurve
from gpengine.stats.restarts import DEFAULT_RESTARTS, Restarts


@dataclass(frozen=True)
class RunModel:
    """Each way that a run can end, and its chance."""

    endings: Outcomes
    chances: NDArray[Any]

    @classmethod
    def resampling(cls, outcomes: Outcomes) -> RunModel:
        """Draws from these runs, with replacement."""
        return cls(outcomes, np.ones(outcomes.runs) / max(outcomes.runs, 1))

    @classmethod
    def of_curve(cls, proportions: ArrayLike, population: int) -> RunModel:
        """From P(0), P(1) and so on, up to the last generation."""
        curve = np.asarray(proportions, np.float64)
        chances = np.diff(curve, prepend=0, append=1)
        if not len(curve) or not (chances >= 0).all():
            raise SettingError("curve", "must list P(i) from i = 0: from 0 to 1, never falling")
        generations = [*range(len(curve)), len(curve) - 1]
        return cls(Outcomes([True] * len(curve) + [False], generations, population), chances)

    @property
    def success_proportion(self) -> float:
        return float(self.chances[self.endings.solved].sum())

    @property
    def success_effort(self) -> float:
        return float(self.chances @ self.endings.cost) / self.success_proportion

    def effort(self, restarts: Restarts) -> float:
        return float(restarts.effort(self.endings.success_curve.cost, self._solved_by_cost).min())

    def improved(
        self,
        factor: float,
        restarts: Restarts = DEFAULT_RESTARTS,
        measure: Measure = Measure.EFFORT,
    ) -> RunModel:
        """A model with this factor less effort, or less success effort.

        It succeeds more often at every cost. Once a single run is enough, its runs cost less too.
        """
        curve, greatest = self.endings.success_curve, self.endings.greatest_cost
        solved_by_cost = 1 - (1 - self._solved_by_cost) ** factor
        chances, costs = (
            np.diff(solved_by_cost, prepend=0, append=1),
            np.append(curve.cost, greatest),
        )
        if measure is Measure.EFFORT:
            achieved = self.effort(restarts) / restarts.effort(curve.cost, solved_by_cost).min()
        else:
            achieved = self.success_effort / (chances @ costs / solved_by_cost[-1])
        endings = Outcomes(
            [True] * len(curve.cost) + [False],
            [*curve.generation, self.endings.generation.max()],
            self.endings.population,
            cost=costs * achieved / factor,
        )
        return RunModel(endings, chances)

    def draw(self, runs: int, random: np.random.Generator) -> Outcomes:
        return self.endings.select(random.choice(len(self.chances), runs, p=self.chances))

    def draw_curve(self, runs: int, random: np.random.Generator) -> SuccessCurve:
        """The success curve of a draw, in a time that does not grow with the runs."""
        counts = random.multinomial(runs, np.diff(self._solved_by_cost, prepend=0, append=1))[:-1]
        curve, seen = self.endings.success_curve, counts > 0
        successes = np.cumsum(counts)[seen]
        return SuccessCurve(
            curve.cost[seen], successes, curve.generation[seen], runs, curve.least_cost
        )

    def draw_totals(self, runs: int, random: np.random.Generator) -> CostTotals:
        """The cost totals of a draw, likewise."""
        endings, chances = self._distinct_endings
        return endings.weighted_totals(random.multinomial(runs, chances))

    @cached_property
    def _distinct_endings(self) -> tuple[Outcomes, NDArray[Any]]:
        signed_costs = np.where(self.endings.solved, 1, -1) * self.endings.cost
        _, firsts, groups = np.unique(signed_costs, return_index=True, return_inverse=True)
        chances = np.bincount(groups, self.chances)
        return self.endings.select(firsts), chances / chances.sum()

    @cached_property
    def _solved_by_cost(self) -> NDArray[Any]:
        costs, solved = self.endings.success_curve.cost, self.endings.solved
        places = np.searchsorted(costs, self.endings.cost[solved])
        return np.minimum(np.cumsum(np.bincount(places, self.chances[solved], len(costs))), 1)


class GivenCurve(Settings):
    """A curve as a user types it."""

    curve: tuple[float, ...] = Field(
        max_length=limits.GENERATIONS + 1,
        description="P(0), P(1) and so on, as shares from 0 to 1 with commas or spaces between.",
    )
    population: Count = Field(500, le=limits.POPULATION, description="The population size, M.")

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if not self.model.success_proportion:
            raise SettingError("curve", "must rise above 0")
        return self

    @property
    def model(self) -> RunModel:
        return RunModel.of_curve(self.curve, self.population)
