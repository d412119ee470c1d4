"""A probability model of a run, from which simulated experiments are drawn."""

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
    """A distribution over the outcomes of a run: each way that it can end, and its probability."""

    endings: Outcomes
    chances: NDArray[Any]

    @classmethod
    def resampling(cls, outcomes: Outcomes) -> RunModel:
        """A model that draws from these runs, with replacement."""
        return cls(outcomes, np.ones(outcomes.runs) / max(outcomes.runs, 1))

    @classmethod
    def of_curve(cls, proportions: ArrayLike, population: int) -> RunModel:
        """A model from the cumulative success proportions P(0), P(1)... to the last generation."""
        curve = np.asarray(proportions, np.float64)
        chances = np.diff(curve, prepend=0, append=1)
        if not len(curve) or not (chances >= 0).all():
            raise SettingError("curve", "must list P(i) from i = 0: from 0 to 1, never falling")
        generations = [*range(len(curve)), len(curve) - 1]
        return cls(Outcomes([True] * len(curve) + [False], generations, population), chances)

    @property
    def success_proportion(self) -> float:
        return min(float(self.chances[self.endings.solved].sum()), 1.0)  # Rounding can pass 1.

    @property
    def success_effort(self) -> float:
        """The true success effort: a run's expected cost over its probability of success."""
        return float(self.chances @ self.endings.cost) / self.success_proportion

    def effort(self, restarts: Restarts) -> float:
        """The true minimum computational effort."""
        return float(restarts.effort(self.endings.success_curve.cost, self._solved_by_cost).min())

    def improved(
        self,
        factor: float,
        restarts: Restarts = DEFAULT_RESTARTS,
        measure: Measure = Measure.EFFORT,
    ) -> RunModel:
        """A model whose computational effort, or success effort, is `factor` times smaller.

        It succeeds more often at every cost. Once a single run is enough, its runs cost less too.
        """
        curve, greatest = self.endings.success_curve, self.endings.greatest_cost
        solved_by_cost = 1 - (1 - self._solved_by_cost) ** factor
        chances = np.diff(solved_by_cost, prepend=0, append=1)
        costs = np.append(curve.cost, greatest)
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
        """The outcomes of a simulated experiment."""
        return self.endings.select(random.choice(len(self.chances), runs, p=self.chances))

    def draw_curve(self, runs: int, random: np.random.Generator) -> SuccessCurve:
        """The success curve of a simulated experiment, in a time that does not grow with `runs`."""
        counts = random.multinomial(runs, np.diff(self._solved_by_cost, prepend=0, append=1))[:-1]
        curve, seen = self.endings.success_curve, counts > 0
        successes = np.cumsum(counts)[seen]
        return SuccessCurve(
            curve.cost[seen], successes, curve.generation[seen], runs, curve.least_cost
        )

    def draw_totals(self, runs: int, random: np.random.Generator) -> CostTotals:
        """The cost totals of a simulated experiment, in a time that does not grow with `runs`."""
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
    """A cumulative success curve and a population size, as a user types them."""

    curve: tuple[float, ...] = Field(
        max_length=limits.GENERATIONS + 1,
        description="P(0), P(1) and so on, as shares from 0 to 1 with commas or spaces between.",
    )
    population: Count = Field(500, le=limits.POPULATION, description="The population size, M.")

    @model_validator(mode="after")
    def _check_curve(self) -> Self:
        if not self.model.success_proportion:
            raise SettingError("curve", "must rise above 0")
        return self

    @property
    def model(self) -> RunModel:
        return RunModel.of_curve(self.curve, self.population)
