"""Reports many comparisons at once: each experiment against its baseline, or all pairs."""

from collections.abc import Sequence
from itertools import permutations

from gpengine import InputError
from gpengine.stats import Analysis
from gpengine.stats.measures import Measure
from sessions.analysis.comparison import ExperimentComparison, compare_pairs
from sessions.experiments.stored import Experiments
from sessions.formats.document import Document, Table, analysis_data
from sessions.formats.numbers import Format, percentage, point, ratio, with_limits
from sessions.plots.model import SIGNS, SIGNS_KEY
from sessions.reports.comparison import verdict_data
from sessions.wording.sentences import FALLBACK_MEASURE_NAMES, MEASURE_NAMES
from sessions.wording.verdicts import EFFORTS, describe_comparisons

MAX_FOR_ALL_PAIRS = 60


def verdicts_document(comparisons: Sequence[ExperimentComparison]) -> Document:
    """Return a table with a row for each comparison, ending in its verdict."""

    def row(comparison: ExperimentComparison) -> list[str]:
        verdict = comparison.verdict
        baseline, candidate = comparison.outcomes()
        stand_in = (
            "" if verdict.measure is measure else f", by {FALLBACK_MEASURE_NAMES[verdict.measure]}"
        )
        cost = f" at {verdict.costs[0]:,.0f}" if verdict.costs else ""
        return [
            comparison.candidate.name,
            f"{candidate.successes}/{candidate.runs}",
            *([comparison.baseline.name] if has_several_baselines else []),
            f"{baseline.successes}/{baseline.runs}",
            *(with_limits(comparison.interval(column), _form(column)) for column in shown),
            ("unequal cost" if verdict.overspend else verdict.finding) + stand_in + cost,
        ]

    measure = comparisons[0].wanted_measure
    shown = _measures_shown(measure)
    has_several_baselines = len({comparison.baseline.name for comparison in comparisons}) > 1
    baseline_columns = ["Baseline", "Solved"] if has_several_baselines else ["Baseline solved"]
    columns = ["Candidate", "Solved", *baseline_columns, *map(_heading, shown), "Verdict"]
    return _document([Table("", columns, list(map(row, comparisons)))], comparisons)


def all_pairs_document(
    experiments: Experiments, names: Sequence[str], measure: Measure, analysis: Analysis
) -> Document:
    """Return a matrix of comparisons, with candidates as rows and baselines as columns."""
    if not 2 <= len(names) <= MAX_FOR_ALL_PAIRS:
        raise InputError(f"a table of all pairs takes 2 to {MAX_FOR_ALL_PAIRS} experiments")
    pairs = list(permutations(names, 2))
    comparisons = compare_pairs(experiments, pairs, measure, analysis)

    def table(shown: Measure) -> Table:
        cells = {
            pair: pair_cell(comparison, shown)
            for pair, comparison in zip(pairs, comparisons, strict=True)
        }
        rows = [
            [
                f"{number}. {candidate}",
                *(cells.get((baseline, candidate), "") for baseline in names),
            ]
            for number, candidate in enumerate(names, start=1)
        ]
        return Table(_heading(shown), ["Candidate", *(str(n + 1) for n in range(len(names)))], rows)

    tables = list(map(table, _measures_shown(measure)))
    return _document(tables, comparisons, f"Each column is a baseline. {SIGNS_KEY}")


def pair_cell(comparison: ExperimentComparison, measure: Measure) -> str:
    """Format the estimate, with the verdict's sign if this is the measure that was asked for."""
    sign = SIGNS.get(comparison.finding, " ") if measure is comparison.wanted_measure else " "
    return point(comparison.interval(measure), _form(measure)) + sign


def _measures_shown(wanted: Measure) -> list[Measure]:
    """Each of the two effort ratios has the other beside it."""
    return list(dict.fromkeys([wanted, *(EFFORTS if wanted.counts_cost else ())]))


def _form(measure: Measure) -> Format:
    return percentage if measure.is_error else ratio


def _heading(measure: Measure) -> str:
    return MEASURE_NAMES[measure].capitalize()


def _document(
    tables: list[Table], comparisons: Sequence[ExperimentComparison], *notes: str
) -> Document:
    records = [
        {"baseline": comparison.baseline.name, "candidate": comparison.candidate.name}
        | verdict_data(comparison, _measures_shown(comparison.wanted_measure))
        for comparison in comparisons
    ]
    data = analysis_data(comparisons[0].analysis) | {"comparisons": records}
    return Document(tables, [describe_comparisons(comparisons), *notes], data, records)
