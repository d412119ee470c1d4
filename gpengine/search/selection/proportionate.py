"""Fitness-proportionate selection, and Koza's greedy over-selection."""

from typing import NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record
from gpengine.kernels.random import Random
from gpengine.kernels.sorting import rank_fittest
from gpengine.population import Population
from gpengine.records import Array
from gpengine.search.selection.base import Selection

TOP_GROUP_CHANCE = 0.8


class Proportionate(Selection):
    """Chooses parents with a probability proportional to their adjusted fitness."""

    name = "proportionate"
    summary = "to fitness"

    def allocate(self, population: Population) -> Roulette:
        return Roulette.allocate(len(population.fitness), top_share=1.0)


class OverSelection(Selection):
    """Proportionate selection that takes 80% of the parents from the fittest group."""

    name = "over-selection"
    summary = "Koza's greedy form of that"

    def allocate(self, population: Population) -> Roulette:
        size = len(population.fitness)
        # Koza's 32% for a population of 1,000, halved each time that it doubles.
        return Roulette.allocate(size, top_share=min(0.32, 320 / size))


@record
class Roulette(NamedTuple):
    """Roulette-wheel selection, on Koza's adjusted fitness 1 / (1 + error).

    In his greedy over-selection, the fittest who hold `top_share` of all that fitness get four
    picks in five.
    """

    top_share: float
    order: Array
    sums: Array  # Of the weights before each place in the order, and then of all.
    top_start: Array  # The sum at which the top group starts.

    @classmethod
    def allocate(cls, size: int, top_share: float) -> Roulette:
        return cls(top_share, np.arange(size, dtype=np.int32), np.zeros(size + 1), np.zeros(1))

    @kernel
    def prepare(self, population: Population) -> None:
        size, sums = len(self.order), self.sums
        if self.top_share < 1:
            rank_fittest(population.fitness, size, self.order)
        for place in range(size):
            sums[place + 1] = sums[place] + 1 / (1 + population.fitness[self.order[place]])
        self.top_start[0] = sums[self.place_of((1 - self.top_share) * sums[size])]

    @kernel
    def select(self, population: Population, random: Random) -> int:
        low, high = self.top_start[0], self.sums[len(self.order)]
        if high == 0:  # No individual has a finite error.
            return random.below(len(self.order))
        if low > 0 and not random.chance(TOP_GROUP_CHANCE):
            low, high = 0.0, low
        return self.order[self.place_of(low + random.draw_share() * (high - low))]

    @kernel
    def place_of(self, total: float) -> int:
        """The last position whose cumulative weight is at most `total`, by binary search."""
        place, candidates = 0, len(self.order)
        while candidates > 1:
            half = candidates // 2
            place += half * (self.sums[place + half] <= total)
            candidates -= half
        return place
