"""Lexicase and epsilon-lexicase selection."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gpengine.compiler.instructions import bits_of
from gpengine.compiler.kernel import kernel, record
from gpengine.components.setup import RunSetup
from gpengine.kernels.groups import NOBODY, Groups
from gpengine.kernels.hashing import extend_hash
from gpengine.kernels.random import Random
from gpengine.kernels.sorting import median_of
from gpengine.population import Population
from gpengine.records import Array
from gpengine.schema.settings import Fault
from gpengine.search.selection.base import Selection


class Lexicase(Selection):
    """Lexicase selection, which filters the population by its errors on one case at a time."""

    name = "lexicase"
    reads_case_errors = True

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        if not setup.problem.definition.has_cases:
            yield Fault("selection", f"{self.name} needs several cases; the ant has one walk")

    def allocate(self, population: Population) -> LexicaseSelector:
        return LexicaseSelector.allocate(population, tolerant=False)


class EpsilonLexicase(Lexicase):
    """Lexicase selection for real-valued errors, which also keeps those near the best."""

    name = "epsilon-lexicase"

    def conflicts(self, setup: RunSetup) -> Iterator[Fault]:
        yield from super().conflicts(setup)
        if not setup.problem.definition.has_real_numbers:
            yield Fault("selection", "Boolean cases are right or wrong, so use lexicase")

    def allocate(self, population: Population) -> LexicaseSelector:
        return LexicaseSelector.allocate(population, tolerant=True)


@record
class LexicaseSelector(NamedTuple):
    """Spector's lexicase selection: take the cases in random order, and keep the best on each.

    If tolerant, it also keeps those within the population's median absolute deviation of the
    best: the semi-dynamic epsilon-lexicase of La Cava et al. Individuals with the same errors
    stand or fall together, so each such group is tested once.
    """

    tolerant: bool
    groups: Groups
    group_count: Array
    group_sizes: Array  # By leader.
    hashes: Array
    pool: Array  # The leaders that are still in the running.
    case_order: Array
    epsilons: Array
    column: Array

    @classmethod
    def allocate(cls, population: Population, tolerant: bool) -> LexicaseSelector:
        size, cases = population.case_errors.shape
        return cls(
            tolerant=tolerant,
            groups=Groups.allocate(size),
            group_count=np.zeros(1, np.int64),
            group_sizes=np.empty(size, np.int64),
            hashes=np.empty(size, np.int64),
            pool=np.empty(size, np.int32),
            case_order=np.empty(cases, np.int32),
            epsilons=np.zeros(cases),
            column=np.empty(size),
        )

    @kernel
    def prepare(self, population: Population) -> None:
        """Group the individuals that have the same errors, and find each case's epsilon."""
        errors, cases = population.case_errors, population.cases_noted[0]
        for individual in range(len(errors)):
            hashed = 0
            for case in range(cases):
                hashed += extend_hash(case, bits_of(errors[individual, case]))  # A sum is quick.
            self.hashes[individual] = hashed
        self.group_count[0] = self.groups.form(self.hashes, population.everyone())
        for leader in self.groups.leaders[: self.group_count[0]]:
            member, self.group_sizes[leader] = leader, 0
            while member != NOBODY:
                self.group_sizes[leader] += 1
                member = self.groups.follower[member]
        for case in range(cases):
            self.case_order[case] = case
            if self.tolerant:
                self.epsilons[case] = self.median_deviation(errors, case)

    @kernel
    def median_deviation(self, errors: Array, case: int) -> float:
        """The median absolute deviation of the population's errors on one case."""
        column = self.column
        for individual in range(len(column)):
            column[individual] = errors[individual, case]
        median = median_of(column)
        for index in range(len(column)):
            column[index] = 0 if column[index] == median else abs(column[index] - median)
        return median_of(column)

    @kernel
    def select(self, population: Population, random: Random) -> int:
        order, cases, remaining = self.case_order, population.cases_noted[0], self.group_count[0]
        for index in range(remaining):
            self.pool[index] = self.groups.leaders[index]
        for taken in range(cases):
            if remaining == 1:
                break
            drawn = taken + random.below(cases - taken)
            order[taken], order[drawn] = order[drawn], order[taken]
            remaining = self.keep_best(population.case_errors, order[taken], remaining)
        return self.draw_survivor(remaining, random)

    @kernel
    def keep_best(self, errors: Array, case: int, remaining: int) -> int:
        """Keep the pool's groups that are within epsilon of the best on a case. Return how many."""
        least, kept = np.inf, 0
        for index in range(remaining):
            least = min(least, errors[self.pool[index], case])
        for index in range(remaining):
            self.pool[kept] = self.pool[index]
            kept += errors[self.pool[index], case] <= least + self.epsilons[case]
        return kept

    @kernel
    def draw_survivor(self, remaining: int, random: Random) -> int:
        """Choose uniformly among all individuals of the groups that remain in the pool."""
        survivors = 0
        for index in range(remaining):
            survivors += self.group_sizes[self.pool[index]]
        rank, index = random.below(survivors), 0
        while rank >= self.group_sizes[self.pool[index]]:
            rank -= self.group_sizes[self.pool[index]]
            index += 1
        member = self.pool[index]
        for _ in range(rank):
            member = self.groups.follower[member]
        return member
