"""A table of variants by problems. A variant is a set-up with its goal left out."""

from collections.abc import Collection

from gpengine.stats import Analysis, Interval
from gpengine.stats.measures import Measure
from sessions.experiments.differences import differing_keys
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Document, Table, analysis_data, interval_data
from sessions.formats.numbers import Format, amount, level, percentage, with_limits
from sessions.wording.sentences import COST_NAMES, unusual_choices, variant_parts

Grid = dict[str, dict[str, StoredExperiment]]  # By variant and goal.


def variants_by_goal(experiments: Collection[StoredExperiment]) -> Grid:
    """Variants are named by what they do not all share."""
    grid: Grid = {}
    setups = [each.settings for each in experiments]
    # The default of these two follows from the goal.
    varied = set(differing_keys(setups)) - {"functions", "constants", "plugins", "variation_chance"}
    parts = [variant_parts(each, also=varied) for each in setups]
    shared = set(parts[0]).intersection(*parts)
    for stored, own in zip(experiments, parts, strict=True):
        variant = ", ".join(each for each in own if each not in shared)
        variant = variant or ", ".join(own) or "standard GP"
        if stored.goal in grid.get(variant, ()):
            variant += f" ({stored.name})"
        grid.setdefault(variant, {})[stored.goal] = stored
    return grid


def goals_in(grid: Grid) -> list[str]:
    return list(dict.fromkeys(goal for row in grid.values() for goal in row))


def own_figure(
    stored: StoredExperiment, measure: Measure, analysis: Analysis
) -> tuple[Interval, Format]:
    return stored.figure(measure, analysis), percentage if measure is Measure.EFFICIENCY else amount


def describe_figure(measure: Measure, analysis: Analysis) -> str:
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
        return with_limits(*own_figure(stored, shown, analysis)) + "†" * (not stored.finished)

    def table(title: str, shown: Measure) -> Table:
        rows = [[name, *(cell(row.get(it), shown) for it in goals)] for name, row in grid.items()]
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
    notes += ["† Provisional."] * any(each["provisional"] for each in records)
    data = analysis_data(analysis) | {"figure": notes[0], "cells": records}
    return Document(tables, notes, data, records)
