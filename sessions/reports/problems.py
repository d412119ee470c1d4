"""Reports a table of variants by problems. A variant is a set-up with its goal left out."""

from collections.abc import Collection

from gpengine.stats import Analysis, Interval
from gpengine.stats.measures import Measure
from sessions.analysis.grid import goals_in, variants_by_goal
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, analysis_data, interval_data
from sessions.formats.numbers import Format, amount, level, percentage, with_limits, with_mark
from sessions.wording.sentences import COST_NAMES, unusual_choices


def own_figure(
    stored: StoredExperiment, measure: Measure, analysis: Analysis
) -> tuple[Interval, Format]:
    """Return an experiment's own value of a measure, and the function that formats it."""
    return stored.figure(measure, analysis), percentage if measure is Measure.EFFICIENCY else amount


def describe_figure(measure: Measure, analysis: Analysis) -> str:
    """Return the caption for a table of `own_figure` values."""
    what = {
        Measure.EFFORT: f"Computational effort in {COST_NAMES[analysis.cost]}",
        Measure.SUCCESS_EFFORT: f"Success effort in {COST_NAMES[analysis.cost]}",
        Measure.EFFICIENCY: "Success proportion",
    }.get(measure, f"Median {measure.replace('_', ' ')}")
    return f"{what}, with {level(analysis.confidence)} intervals{unusual_choices(analysis)}"


def problems_document(
    experiments: Collection[StoredExperiment], measure: Measure, analysis: Analysis
) -> Document:
    def cell(stored: StoredExperiment | None, shown: Measure) -> str:
        if stored is None:
            return ""
        text = with_limits(*own_figure(stored, shown, analysis))
        return text if stored.finished else with_mark(text, "†")

    def table(title: str, shown: Measure) -> Table:
        rows = [
            [name, *(cell(row.get(goal), shown) for goal in goals)] for name, row in grid.items()
        ]
        return Table(title, ["Variant", *goals], rows)

    grid = variants_by_goal(experiments)
    goals = goals_in(grid)
    tables = [table("", measure)]
    if measure is Measure.SUCCESS_EFFORT:
        tables.append(table(describe_figure(Measure.EFFORT, analysis), Measure.EFFORT))
    records = [
        {"variant": variant, "problem": goal, "experiment": stored.name, "runs": len(stored.runs)}
        | {"provisional": not stored.finished}
        | interval_data(own_figure(stored, measure, analysis)[0])
        for variant, row in grid.items()
        for goal, stored in row.items()
    ]
    notes = [f"{describe_figure(measure, analysis)}."]
    if any(record["provisional"] for record in records):
        notes.append("† Provisional.")
    data = analysis_data(analysis) | {"figure": notes[0], "cells": records}
    return Document(tables, notes, data, records)
