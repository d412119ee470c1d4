"""Tests whether methods differ over a set of problems, as Benavoli, Corani and Mangili advise.

Friedman's test comes first. Then each pair gets Wilcoxon's signed ranks, with Holm's correction.
They give scipy's results, whose module takes longer to import than a large study does to rank.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import ceil, comb, log2, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtr

from gpengine.stats.equal_cost import MAX_OVERSPEND
from gpengine.stats.problem_scores import ProblemScores

# The most problems for an exact p-value, with ties and without. These are scipy's limits.
MAX_EXACT_WITH_TIES, MAX_EXACT = 13, 50


@dataclass(frozen=True)
class PairTest:
    """Two methods by their indexes. The signed ranks favour the first, unless they tie."""

    ahead: int
    behind: int
    p_value: float
    holm_p_value: float
    differs: bool
    overspend: float | None  # They would differ, but the one ahead spent so many times as much.


@dataclass(frozen=True)
class RankTests:
    """The methods' mean ranks over some problems, and the tests of their differences."""

    mean_ranks: NDArray[Any]
    friedman: tuple[float, float] | None  # Its statistic and p-value. It takes three methods.
    pairs: list[PairTest]
    problems_needed: int  # With fewer, no pair can differ whatever the results.

    @property
    def order(self) -> list[int]:
        """The methods' indexes, from the best mean rank."""
        return np.argsort(self.mean_ranks, kind="stable").tolist()

    @property
    def groups(self) -> list[tuple[int, int]]:
        """The first and last place in `order` of each longest stretch in which no two differ."""
        order, groups = self.order, list[tuple[int, int]]()
        apart = {frozenset((pair.ahead, pair.behind)) for pair in self.pairs if pair.differs}
        for first in range(len(order)):
            last = first
            while last + 1 < len(order) and apart.isdisjoint(
                frozenset((method, order[last + 1])) for method in order[first : last + 1]
            ):
                last += 1
            if last > max(first, groups[-1][1] if groups else 0):
                groups.append((first, last))
        return groups

    def without_winners(self) -> RankTests:
        pairs = [replace(pair, differs=False, overspend=None) for pair in self.pairs]
        return replace(self, pairs=pairs)


def rank_tests(problems: Sequence[ProblemScores], confidence: float) -> RankTests:
    """Rank and test the same two or more methods on each of these problems."""
    ranks, alpha = np.array([problem.ranks for problem in problems]), 1 - confidence
    methods = ranks.shape[1]
    friedman = _friedman(ranks) if methods > 2 else None
    firsts, seconds = np.transpose(list(combinations(range(methods), 2)))
    advantages = np.array([problem.advantages[firsts, seconds] for problem in problems]).T
    rank_sums, p_values = np.transpose([_wilcoxon(gaps) for gaps in advantages])
    adjusted, pairs = holm(p_values), []
    for index, pair in enumerate(zip(firsts.tolist(), seconds.tolist(), strict=True)):
        ahead, behind = pair if rank_sums[index] >= 0 else pair[::-1]
        differs = bool(adjusted[index] <= alpha and (friedman is None or friedman[1] <= alpha))
        ratio = _spending_ratio(problems, ahead, behind) if differs else 1.0
        overspend = ratio if ratio > MAX_OVERSPEND else None
        tests = float(p_values[index]), float(adjusted[index])
        pairs.append(PairTest(ahead, behind, *tests, differs and not overspend, overspend))
    needed = ceil(log2(2 * comb(methods, 2) / alpha))
    return RankTests(ranks.mean(axis=0), friedman, pairs, needed)


def holm(p_values: NDArray[Any]) -> NDArray[Any]:
    """Holm's adjusted p-values.

    >>> holm(np.array([0.04, 0.01, 0.03])).tolist()
    [0.06, 0.03, 0.06]
    """
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def _friedman(ranks: NDArray[Any]) -> tuple[float, float]:
    """Friedman's chi-squared, with ties allowed for, and its p-value. A row is a problem."""
    offsets, freedom = ranks - ranks.mean(), ranks.shape[1] - 1
    if not offsets.any():
        return 0.0, 1.0
    statistic = float(freedom * (offsets.sum(axis=0) ** 2).sum() / (offsets**2).sum())
    return statistic, float(chdtrc(freedom, statistic))


def _wilcoxon(gaps: NDArray[Any]) -> tuple[float, float]:
    """The sum of the signed ranks, and its two-sided p-value. Gaps of 0 are left out."""
    problems, gaps = len(gaps), gaps[gaps != 0]
    if not len(gaps):
        return 0.0, 1.0
    sizes = np.sort(abs(gaps))
    # Twice the ranks, which are whole numbers even where they tie.
    doubled = sizes.searchsorted(abs(gaps), "left") + sizes.searchsorted(abs(gaps), "right") + 1
    signed_sum = float(doubled @ np.sign(gaps))
    has_ties = len(np.unique(sizes)) < problems
    if problems > (MAX_EXACT_WITH_TIES if has_ties else MAX_EXACT):
        return signed_sum / 2, 2 * float(ndtr(-abs(signed_sum) / sqrt(doubled @ doubled)))
    chances = np.zeros(doubled.sum() + 1)  # Of each sum of the ranks that a fair coin chooses.
    chances[0] = 1
    for rank in doubled.tolist():
        chances = (chances + np.roll(chances, rank)) / 2
    smaller_sum = min(doubled[gaps > 0].sum(), doubled[gaps < 0].sum())
    return signed_sum / 2, min(2 * float(chances[: smaller_sum + 1].sum()), 1.0)


def _spending_ratio(problems: Sequence[ProblemScores], ahead: int, behind: int) -> float:
    """The mean over problems. An effort has already been charged for what it cost."""

    def on(problem: ProblemScores) -> float:
        is_by_error = problem.measure.is_error or np.isposinf(problem.scores[[ahead, behind]]).all()
        return problem.spent[ahead] / problem.spent[behind] if is_by_error else 1.0

    return float(np.mean([on(problem) for problem in problems]))
