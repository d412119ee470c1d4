"""Exports a CSV file with a row for each run."""

import csv
from collections.abc import Sequence
from itertools import repeat
from typing import Any, TextIO

from gpengine.records import MEASURES, Array, is_known
from sessions.analysis.grid import problem_labels
from sessions.experiments.stored import StoredExperiment
from sessions.formats.csv_format import spreadsheet_text

FIELDS = ["individuals", "adjusted", "goal_only", "best_fitness", "best_hits", "best_size"]
FIELDS += MEASURES


def write_runs(experiments: Sequence[StoredExperiment], stream: TextIO) -> None:
    """Write the runs that reports count. CPU time is left out, so equal runs give equal files."""
    writer = csv.writer(stream, lineterminator="\n")
    first = ["experiment", "run", "success", "generation", "population"]
    writer.writerow([*first, *FIELDS, "method", "problem"])
    problems = problem_labels(experiments)
    for stored in experiments:
        name, population = spreadsheet_text(stored.name), stored.settings.population
        solved = stored.runs["solved"].astype(int).tolist()
        run, generation, *rest = (
            cells(stored.runs[field]) for field in ("run", "generation", *FIELDS)
        )
        member = stored.settings.sweep_member
        labels = member.method if member else stored.name, problems[stored.goal]
        place = (repeat(spreadsheet_text(label)) for label in labels)
        writer.writerows(
            zip(repeat(name), run, solved, generation, repeat(population), *rest, *place)
        )


def cells(values: Array) -> list[Any]:
    """Return a column as CSV cells.

    What is not known is left empty. A float32 keeps only the digits that it has.
    """
    column = values.astype(str if values.dtype == "<f4" else values.dtype).astype(object)
    column[~is_known(values)] = ""
    return column.tolist()
