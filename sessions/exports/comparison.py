"""One comparison: its ratios, and its verdict."""

from gpengine.stats.analysis import Cost
from gpengine.stats.measures import Measure
from sessions.comparison import Comparison
from sessions.exports.document import Document, interval_data
from sessions.exports.report import analysis_data, experiment_data
from sessions.figures import level, ratio, with_limits
from sessions.sentences import (
    COST_NAMES,
    MEASURE_NAMES,
    describe_effort,
    describe_verdict,
    verdict_notes,
)


def comparison_document(comparison: Comparison) -> Document:
    analysis, verdict = comparison.analysis, comparison.verdict
    sides = {"baseline": comparison.baseline, "candidate": comparison.candidate}
    data = {
        **{role: experiment_data(side, analysis) for role, side in sides.items()},
        **analysis_data(analysis),
        **{measure.value: interval_data(comparison.interval(measure)) for measure in Measure},
        "verdict": verdict.finding,
        "measure": verdict.measure,
        "provisional": comparison.provisional,
        "family_size": comparison.family_size,
        "sentence": describe_verdict(comparison),
        "notes": verdict_notes(comparison),
    }
    columns, rows = ratio_table(comparison)
    return Document(
        columns=columns,
        rows=rows,
        notes=[
            *(
                f"{role.capitalize()} {side.name}: {describe_effort(side.summary(analysis))}."
                for role, side in sides.items()
            ),
            f"{level(analysis.confidence)} intervals. A ratio above 1 favours the candidate.",
            describe_verdict(comparison),
            *verdict_notes(comparison),
        ],
        data=data,
        records=[data],
    )


def ratio_table(comparison: Comparison) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each ratio. Where the cost units differ, both are given."""
    costs = list(Cost) if comparison.costs_differ else [comparison.analysis.cost]
    rows = [
        [
            MEASURE_NAMES[measure].capitalize(),
            *(with_limits(comparison.interval(measure, cost), ratio) for cost in costs),
        ]
        for measure in (Measure.EFFORT, Measure.SUCCESS_EFFORT, Measure.EFFICIENCY)
    ]
    return ["Measure", *(f"In {COST_NAMES[cost]}" for cost in costs)], rows
