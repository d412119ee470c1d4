"""Reports methods by problems: each result and verdict, the mean ranks and their tests."""

from collections.abc import Iterator
from typing import Any

from sessions.analysis.ranking import Ranking
from sessions.formats.document import Document, Table, analysis_data, finite
from sessions.formats.numbers import ABSENT, BestText, count, p_value, ratio
from sessions.plots.model import SIGNS
from sessions.wording.ranks import (
    figure_name,
    figure_text,
    on_problems_like_these,
    on_these_problems,
    ranking_notes,
)

TALLY = ("wins", "undecided", "losses")


def ranking_document(ranking: Ranking) -> Document:
    """The table of methods by problems, and then the tests."""
    tests, records = tests_document(ranking), list(_cell_records(ranking))
    notes = [explain_cells(ranking), *tests.notes]
    data = tests.data | {"cells": records}
    return Document([_grid_table(ranking), *tests.tables], notes, data, records, tests.lead)


def tests_document(ranking: Ranking) -> Document:
    """Each method's mean rank and its tally of verdicts, and the test of each pair."""
    methods = [_method_record(ranking, it) for it in {**ranking.mean_ranks, **ranking.grid}]
    pairs = list(_pair_records(ranking))
    rows = [
        [
            method["name"],
            ABSENT if method["mean_rank"] is None else f"{method['mean_rank']:.2f}",
            *(ABSENT if method[key] is None else f"{method[key]:,}" for key in TALLY),
        ]
        for method in methods
    ]
    title = f"Mean ranks, and verdicts against {ranking.baseline}"
    tables = [Table(title, ["Method", "Mean rank", *map(str.capitalize, TALLY)], rows)]
    if pairs:
        columns = ["Ahead", "Behind", "Wilcoxon p", "Holm p", "Verdict"]
        tables.append(Table("Pairs, on problems like these", columns, list(map(_pair_row, pairs))))
    friedman = ranking.tests and ranking.tests.friedman
    data = analysis_data(ranking.analysis) | {
        "methods": methods,
        "pairs": pairs,
        "friedman": friedman and dict(zip(("statistic", "p_value"), friedman, strict=True)),
        "baseline": ranking.baseline,
        "problems": [ranking.problems[goal] for goal in ranking.ranked_problems],
        "problems_needed": ranking.tests and ranking.tests.problems_needed,
        "family_size": len(ranking.comparisons),
        "provisional": ranking.provisional,
    }
    lead, notes = (
        (on_these_problems(ranking), on_problems_like_these(ranking)),
        [*ranking_notes(ranking)],
    )
    return Document(tables, notes, data | {"sentences": lead, "notes": notes}, methods, lead)


def cell_text(ranking: Ranking, method: str, goal: str) -> str:
    """The figure, with the sign of its verdict after it."""
    if not (cell := ranking.cells.get((method, goal))):
        return ABSENT
    comparison = ranking.comparisons.get((method, goal))
    sign = SIGNS.get(comparison.verdict.finding, "") if comparison else ""
    text = f"{figure_text(cell)} {sign}".rstrip()
    return BestText(text) if cell.is_best else text


def explain_cells(ranking: Ranking) -> str:
    unsolved = any(cell.is_unsolved for cell in ranking.cells.values())
    return (
        "Errors are medians over runs, and the best in each row is marked. "
        f"{'In brackets is the error of a method with no success. ' if unsolved else ''}"
        f"+ is better than {ranking.baseline}, - worse and = equivalent, allowing for "
        f"{count(len(ranking.comparisons), 'comparison')} (Bonferroni)."
    )


def measure_on(ranking: Ranking, goal: str) -> str:
    """The name of what the methods are ranked by on a problem."""
    cells = (ranking.cells.get((method, goal)) for method in ranking.grid)
    return next(map(figure_name, filter(None, cells)), ABSENT)


def _grid_table(ranking: Ranking) -> Table:
    rows = [
        [label, measure_on(ranking, goal), *(cell_text(ranking, it, goal) for it in ranking.grid)]
        for goal, label in ranking.problems.items()
    ]
    return Table("Methods by problems", ["Problem", "Measure", *ranking.grid], rows)


def _method_record(ranking: Ranking, method: str) -> dict[str, Any]:
    tally = ranking.tallies.get(method, (None, None, None))
    record = {"name": method, "mean_rank": ranking.mean_ranks.get(method)}
    return record | dict(zip(TALLY, tally, strict=True))


def _pair_records(ranking: Ranking) -> Iterator[dict[str, Any]]:
    if not (tests := ranking.tests):
        return
    place = {method: position for position, method in enumerate(tests.order)}
    for pair in sorted(tests.pairs, key=lambda pair: (place[pair.ahead], place[pair.behind])):
        ahead, behind = (ranking.ranked_methods[index] for index in (pair.ahead, pair.behind))
        yield {
            "ahead": ahead,
            "behind": behind,
            "p_value": pair.p_value,
            "holm_p_value": pair.holm_p_value,
            "winner": ahead if pair.differs else None,
            "overspend": pair.overspend,
        }


def _pair_row(pair: dict[str, Any]) -> list[str]:
    verdict = "better" if pair["winner"] else "inconclusive"
    if pair["overspend"]:
        verdict = f"spent {ratio(pair['overspend'])}x"
    tests = p_value(pair["p_value"]), p_value(pair["holm_p_value"])
    return [pair["ahead"], pair["behind"], *tests, verdict]


def _cell_records(ranking: Ranking) -> Iterator[dict[str, Any]]:
    for (method, goal), cell in ranking.cells.items():
        comparison = ranking.comparisons.get((method, goal))
        yield {
            "method": method,
            "problem": ranking.problems[goal],
            "experiment": cell.stored.name,
            "runs": len(cell.stored.runs),
            "measure": "error" if cell.is_unsolved else figure_name(cell),
            "value": finite(cell.value),
            "rank": cell.rank,
            "best": cell.is_best,
            "verdict": comparison and comparison.verdict.finding,
            "mean_rank": ranking.mean_ranks.get(method),
        }
