"""Puts a ranking of methods over problems into words."""

from collections.abc import Iterator

from gpengine.stats.measures import Measure
from sessions.analysis.ranking import Cell, Ranking
from sessions.formats.numbers import (
    amount,
    count,
    level,
    listed,
    p_value,
    percentage,
    precise,
    ratio,
    short_list,
)

FIGURE_NAMES = {
    Measure.SUCCESS_EFFORT: "success effort",
    Measure.EFFORT: "effort",
    Measure.EFFICIENCY: "success",
    Measure.FINAL_ERROR: "error",
    Measure.TEST_ERROR: "test error",
}


def figure_name(cell: Cell) -> str:
    is_score = cell.stored.settings.problem.error_scale == "score" and cell.measure.is_error
    return "score" if is_score else FIGURE_NAMES[cell.measure]


def figure_text(cell: Cell) -> str:
    """A cell's figure. An error that stands in for an effort is in brackets."""
    if cell.is_unsolved:
        return f"({amount(cell.value)})" if cell.stored.knows("best_fitness") else "unsolved"
    if cell.measure is Measure.EFFICIENCY:
        return percentage(cell.value)
    return precise(cell.value) if cell.measure.is_error else amount(cell.value)


def on_these_problems(ranking: Ranking) -> str:
    """The verdicts against the baseline method, for the best few methods."""
    methods = [it for it in ranking.mean_ranks or ranking.grid if it != ranking.baseline]
    clauses = []
    for method in methods[:3]:
        wins, undecided, losses = ranking.tallies[method]
        clauses.append(f"{method} wins {wins:,} and loses {losses:,}, with {undecided:,} undecided")
    rest = "; the table has the rest" if len(methods) > 3 else ""
    return f"On these problems, against {ranking.baseline}: {'; '.join(clauses)}{rest}."


def on_problems_like_these(ranking: Ranking) -> str:
    """The conclusion of the rank tests."""
    lead, tests, methods = "On problems like these:", ranking.tests, ranking.ranked_methods
    if not tests:
        return f"{lead} no problem has runs of every method yet."
    best, problems = tests.order[0], len(ranking.ranked_problems)
    leaders = [methods[n] for n in tests.order if tests.mean_ranks[n] == tests.mean_ranks[best]]
    have = "has" if len(leaders) == 1 else "share"
    lead += f" {short_list(leaders)} {have} the best mean rank, {tests.mean_ranks[best]:.2f}"
    if problems < tests.problems_needed:
        return (
            f"{lead}, but no pair can differ on only {count(problems, 'problem')}. With "
            f"{len(methods):,} methods it takes {tests.problems_needed:,}."
        )
    if ranking.is_waiting:
        return f"{lead}, so far. No winner is named until the planned runs are done."
    beaten = [methods[pair.behind] for pair in tests.pairs if pair.differs and pair.ahead == best]
    confidence = level(ranking.analysis.confidence)
    if len(beaten) == len(methods) - 1:
        others = "every other" if len(beaten) > 1 else beaten[0]
        return f"{lead}, and is better than {others} ({confidence})."
    if beaten:
        names = listed(beaten) if len(beaten) <= 3 else f"{len(beaten):,} of the others"
        return f"{lead}. {methods[best]} is better than {names} ({confidence})."
    if costly := [pair.overspend for pair in tests.pairs if pair.overspend and pair.ahead == best]:
        return f"{lead}, but it spent {ratio(max(costly))}x as much, so it is not named the winner."
    return f"{lead}, but is not shown to be better than any other ({confidence})."


def ranking_notes(ranking: Ranking) -> Iterator[str]:
    """How the ranks were tested, and what they leave out."""
    if tests := ranking.tests:
        friedman = f"Friedman's test has p {_is(tests.friedman[1])}. " if tests.friedman else ""
        yield (
            f"Mean ranks are over {count(len(ranking.ranked_problems), 'problem')}. {friedman}"
            "Pairs get Wilcoxon's signed-rank test on relative differences, with Holm's correction."
        )
    if withheld := sum(bool(it.verdict.overspend) for it in ranking.comparisons.values()):
        yield (
            f"In {withheld:,} of the undecided, the method that is ahead spent more. For a verdict "
            "there, give the methods the same evaluations."
        )
    ranked = set(ranking.ranked_problems)
    if lacking := [label for goal, label in ranking.problems.items() if goal not in ranked]:
        yield f"Left out of the ranks, since a method has no result there: {short_list(lacking)}."
    if unranked := [method for method in ranking.grid if method not in ranking.ranked_methods]:
        yield f"Not ranked, with results on under half of the problems: {short_list(unranked)}."
    if ranking.left_out:
        yield f"Left out, as not swept over problems: {count(ranking.left_out, 'experiment')}."
    if ranking.provisional:
        yield "Provisional: the planned runs are not all done."


def _is(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p_value(p)}"
