"""One look at a race between configurations: who leads, and whom the leader has beaten."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from gpengine.stats.analysis import Analysis
from gpengine.stats.equal_cost import MAX_OVERSPEND
from gpengine.stats.measures import Measure
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.problem_scores import score_problem
from gpengine.stats.verdict import Finding, Verdict, judge_strata

FIRST_LOOK = 50
GROWTH_PERCENT = 20
Entrant = Sequence[Outcomes]  # Its runs on each problem.


class Look(NamedTuple):
    """The state of a race after some runs. Entrants are known by their indexes."""

    order: list[int]  # From the leader down.
    verdicts: dict[int, Verdict]  # On each other entrant, with the leader as its baseline.

    @property
    def survivors(self) -> list[int]:
        """Those that the leader has not beaten, in order."""
        beaten = {index for index, it in self.verdicts.items() if it.finding is Finding.WORSE}
        return [index for index in self.order if index not in beaten]

    @property
    def is_settled(self) -> bool:
        """Whether every other entrant is beaten, or is within the margin."""
        findings = {verdict.finding for verdict in self.verdicts.values()}
        return findings <= {Finding.WORSE, Finding.EQUIVALENT}


def look_at(
    entrants: Sequence[Entrant], starters: int, wanted: Measure, analysis: Analysis
) -> Look:
    """Judge each entrant against the leader, on the sequential boundary.

    The best is lost only if one of the other `starters` beats it, so they are the family.
    """
    problems = list(zip(*entrants, strict=True))
    measure = _race_measure(problems, wanted)
    scores = list(filter(None, (score_problem(it, measure, analysis) for it in problems)))
    mean_ranks = np.mean([problem.ranks for problem in scores], axis=0)
    order = np.lexsort(np.array([_mean_errors(entrants), mean_ranks])).tolist()
    leader, *others = order
    verdicts = {}
    for index in others:
        strata = list(zip(entrants[leader], entrants[index], strict=True))
        verdicts[index] = judge_strata(strata, False, starters - 1, measure, analysis)
    return Look(order, verdicts)


def next_race_look(runs: int, cap: int) -> int:
    return min(runs + ceil(runs * GROWTH_PERCENT / 100), cap)


def _race_measure(problems: Sequence[Sequence[Outcomes]], wanted: Measure) -> Measure:
    """The wanted measure or, unless every problem has a success, an error that is fair to all."""
    if wanted.is_error or all(any(side.successes for side in sides) for sides in problems):
        return wanted
    for sides in problems:
        spent = [side.cost.mean() for side in sides]
        if sides[0].test_error is None or max(spent) > MAX_OVERSPEND * min(spent):
            return Measure.FINAL_ERROR
    return Measure.TEST_ERROR


@np.errstate(over="ignore")
def _mean_errors(entrants: Sequence[Entrant]) -> list[float]:
    """Errors that are whole numbers often have the same median, so the mean breaks a tie."""
    errors = ([side.final_error for side in entrant] for entrant in entrants)
    return [sum(each.mean() for each in sides if each is not None) for sides in errors]
