"""NSGA-II (Deb et al. 2002), with error and size as its two objectives."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gpengine.compiler.kernel import kernel, record, subroutine
from gpengine.components.setup import RunSetup
from gpengine.kernels.random import Random
from gpengine.kernels.sorting import rank_fittest
from gpengine.kernels.span import Span
from gpengine.population import Population, copy_genome
from gpengine.records import Array
from gpengine.schema.settings import Fault
from gpengine.search.base import Search
from gpengine.search.selection.tournament import hold_tournament


class NsgaII(Search):
    """Multi-objective search, whose result includes the Pareto front of its last generation."""

    name = "nsga-ii"
    summary = "keeps the best trade-offs of error and size"
    breeds = keeps_front = True

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if setup.stages:
            yield Fault("search", "NSGA-II keeps one front, so it cannot have stages")

    def allocate(self, population: Population) -> ParetoSurvival:
        both = 2 * len(population.fitness)
        return ParetoSurvival(
            offspring=population.with_size(len(population.fitness)),
            always_random=False,
            error=np.zeros(both),
            size=np.zeros(both, np.int64),
            standing=np.zeros(both),
            order=np.zeros(both, np.int32),
            points=np.zeros(both, POINT),
            fronts=np.zeros(both, FRONT),
        )

    def own_selector(self, survival: Any) -> CrowdedTournament:
        return CrowdedTournament(survival.standing[: len(survival.standing) // 2])


# Each individual's front, its neighbours on that, and whether it is to survive.
POINT = np.dtype([("front", "i8"), ("previous", "i8"), ("next", "i8"), ("survives", "i8")])
FRONT = np.dtype([("first", "i8"), ("last", "i8")])  # Those with the least and the most error.


@record
class ParetoSurvival(NamedTuple):
    """Parents and offspring compete, by front and then by crowding distance."""

    offspring: Population
    always_random: bool
    error: Array  # This and the rest are of the parents, and then of the offspring.
    size: Array
    standing: Array  # The front, from 0, plus a fraction that is less where it is less crowded.
    order: Array
    points: Array
    fronts: Array

    @kernel
    def begin_cohort(self, population: Population) -> int:
        self.take(population, 0)
        self.rank(population.everyone().stop)
        return 0

    @kernel
    def choose_survivors(self, population: Population, random: Random) -> Span:
        count = population.everyone().stop
        self.take(self.offspring, count)
        self.rank(2 * count)
        rank_fittest(self.standing, count, self.order)
        for place in range(2 * count):
            self.points[self.order[place]].survives = place >= count
        vacant = 0
        for child in range(count):
            if self.points[count + child].survives:
                while self.points[vacant].survives:
                    vacant += 1
                copy_genome(self.offspring.genomes, child, population.genomes, vacant)
                self.offspring.copy_scores(child, population, vacant)
                vacant += 1
        return population.everyone()

    @kernel
    def take(self, individuals: Population, start: int) -> None:
        for individual in range(individuals.everyone().stop):
            self.error[start + individual] = individuals.error[individual]
            self.size[start + individual] = individuals.size[individual]

    @subroutine
    def rank(self, count: int) -> None:
        """Set the standing of the first so many individuals."""
        self.sort(count)
        fronts = 0
        for place in range(count - 1, -1, -1):
            fronts = self.join_a_front(self.order[place], fronts)
        for individual in range(count):
            front = self.points[individual].front
            is_broken = self.error[individual] == np.inf
            self.standing[individual] = (
                count if is_broken else front + 1 / (2 + self.room(individual))
            )

    @kernel
    def sort(self, count: int) -> None:
        """Put the individuals in `order` by falling error and, where that ties, by falling size."""
        order, error, size = self.order, self.error, self.size
        rank_fittest(error[:count], count, order)
        for start in range(1, count):
            moving, place = order[start], start
            while (
                place
                and error[order[place - 1]] == error[moving]
                and size[order[place - 1]] < size[moving]
            ):
                order[place] = order[place - 1]
                place -= 1
            order[place] = moving

    @kernel
    def join_a_front(self, individual: int, fronts: int) -> int:
        """Put it on the first front where it is the smallest, and return how many there are now.

        All before it have no more error. A duplicate counts as dominated, which keeps variety.
        """
        number = 0
        while number < fronts and self.size[self.fronts[number].last] <= self.size[individual]:
            number += 1
        front, point = self.fronts[number], self.points[individual]
        point.front, point.previous, point.next = number, -1, -1
        if number == fronts:
            front.first = individual
        else:
            point.previous, self.points[front.last].next = front.last, individual
        front.last = individual
        return max(fronts, number + 1)

    @kernel
    def room(self, individual: int) -> float:
        """The crowding distance: the gap between its neighbours, as a share of each range."""
        point, error, size = self.points[individual], self.error, self.size
        if point.previous < 0 or point.next < 0:
            return np.inf
        first, last = self.fronts[point.front].first, self.fronts[point.front].last
        in_error = (error[point.next] - error[point.previous]) / (error[last] - error[first])
        in_size = (size[point.previous] - size[point.next]) / (size[first] - size[last])
        return in_size + (in_error if in_error >= 0 else 0.0)  # An infinite error gives NaN.


@record
class CrowdedTournament(NamedTuple):
    """A binary tournament on standing."""

    standing: Array

    @kernel
    def prepare(self, population: Population) -> None:
        pass

    @kernel
    def select(self, population: Population, random: Random) -> int:
        return hold_tournament(self.standing, 2, 1, random)
