"""Many comparisons at once: each against its baseline, or all pairs."""

from collections.abc import Sequence
from itertools import permutations

from gpengine import InputError
from gpengine.stats import Analysis
from gpengine.stats.measures import Measure
from sessions.analysis.comparison import ExperimentComparison, compare_pairs
from sessions.exports.comparison import verdict_data
from sessions.exports.document import Document, Table, analysis_data
from sessions.plots.model import SIGNS, SIGNS_KEY
from sessions.stored import Experiments
from sessions.wording.figures import percentage, point, ratio, with_limits
from sessions.wording.sentences import MEASURE_NAMES, STAND_INS
from sessions.wording.verdict_text import describe_comparisons

MOST_FOR_ALL_PAIRS = 60


def verdicts_document(comparisons: Sequence[ExperimentComparison]) -> Document:
    def row(comparison: ExperimentComparison) -> list[str]:
        verdict, (theirs, ours) = comparison.verdict, comparison.outcomes()
        stand_in = "" if verdict.measure is measure else f", by {STAND_INS[verdict.measure]}"
        return [
            comparison.candidate.name,
            f"{ours.successes}/{ours.runs}",
            *([comparison.baseline.name] if has_several else []),
            f"{theirs.successes}/{theirs.runs}",
            with_limits(comparison.wanted_interval, percentage if measure.is_error else ratio),
            verdict.finding + stand_in,
        ]

    measure = comparisons[0].wanted_measure
    has_several = len({each.baseline.name for each in comparisons}) > 1
    baseline = ["Baseline", "Solved"] if has_several else ["Baseline solved"]
    columns = ["Candidate", "Solved", *baseline, MEASURE_NAMES[measure].capitalize(), "Verdict"]
    return _document(Table("", columns, list(map(row, comparisons))), comparisons)


def all_pairs_document(
    experiments: Experiments, names: Sequence[str], measure: Measure, analysis: Analysis
) -> Document:
    if not 2 <= len(names) <= MOST_FOR_ALL_PAIRS:
        raise InputError(f"a table of all pairs takes 2 to {MOST_FOR_ALL_PAIRS} experiments")
    pairs = list(permutations(names, 2))
    comparisons = compare_pairs(experiments, pairs, measure, analysis)
    cells = dict(zip(pairs, map(pair_cell, comparisons), strict=True))
    rows = [
        [f"{number}. {candidate}", *(cells.get((baseline, candidate), "") for baseline in names)]
        for number, candidate in enumerate(names, start=1)
    ]
    table = Table("", ["Candidate", *(str(n + 1) for n in range(len(names)))], rows)
    return _document(table, comparisons, f"Each column is a baseline. {SIGNS_KEY}")


def pair_cell(comparison: ExperimentComparison) -> str:
    form = percentage if comparison.wanted_measure.is_error else ratio
    return point(comparison.wanted_interval, form) + SIGNS.get(comparison.finding, " ")


def _document(table: Table, comparisons: Sequence[ExperimentComparison], *notes: str) -> Document:
    records = [
        {"baseline": each.baseline.name, "candidate": each.candidate.name}
        | verdict_data(each, [each.wanted_measure])
        for each in comparisons
    ]
    data = analysis_data(comparisons[0].analysis) | {"comparisons": records}
    return Document([table], [describe_comparisons(comparisons), *notes], data, records)
