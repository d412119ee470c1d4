"""Tabulates an experiment's success, error and size at each generation."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from gpengine.sampling import sampled_generations
from gpengine.stats import Analysis, Interval, MeanCurves, runs_needed
from gpengine.stats.proportion import wilson
from sessions.experiments.curves import Curves
from sessions.experiments.stored import StoredExperiment
from sessions.formats.document import Table, finite, interval_data
from sessions.formats.numbers import ABSENT, amount, precise, proportion, with_limits

ROWS_SHOWN = 10
FORMS = {
    "average_of_generation": "Average of gen.",
    "best_of_generation": "Best of gen.",
    "best_of_run": "Best of run",
}
MEAN_TABLES = {
    "Mean error": {f"{key}_fitness": heading for key, heading in FORMS.items()},
    "Mean hits": {f"{key}_hits": heading for key, heading in FORMS.items()},
    "Spread and size": {"fitness_variance": "Variance of error", "mean_size": "Mean size"},
}
# The series that are in units of error, or of its square.
ERROR_POWERS = {f"{key}_fitness": 1 for key in FORMS} | {"fitness_variance": 2}

Row = dict[str, Any]


class ByGeneration(NamedTuple):
    """A row of measures for each generation, on the goal and on each simplified problem."""

    goal: list[Row]
    simplified: dict[str, list[Row]]

    @classmethod
    def of(cls, stored: StoredExperiment, curves: Curves, analysis: Analysis) -> ByGeneration:
        if not len(stored.runs):
            return cls([], {})
        rows = zip(_successes(stored, analysis), _means(curves.goal, analysis), strict=True)
        return cls(
            [successes | means for successes, means in rows],
            {
                name: [row for row in _means(problem_curves, analysis) if row["running"]]
                for name, problem_curves in curves.simplified.items()
            },
        )

    def data(self) -> dict[str, Any]:
        """Return every row, ready for JSON."""
        return {
            "generations": _as_data(self.goal),
            "simplified": {name: _as_data(rows) for name, rows in self.simplified.items()},
        }

    def tables(self, error_scale: float) -> list[Table]:
        """Return the tables for people, which show only a few of the generations."""
        if not self.goal:
            return []
        columns = ["i", "Still running", "P(i)", "R", "I(i), individuals"]
        successes = [_success_cells(row) for row in evenly_spaced(self.goal)]
        tables = [Table("Success by generation", columns, successes)]
        for name, rows in (self.simplified | {"the goal": self.goal}).items():
            scope = f" on {name}, from its generation 0" if self.simplified else ""
            tables += [
                _mean_table(title + scope, headings, rows, error_scale)
                for title, headings in MEAN_TABLES.items()
                if any(row[key].estimate is not None for row in rows for key in headings)
            ]
        return tables


def _successes(stored: StoredExperiment, analysis: Analysis) -> list[Row]:
    outcomes, generations = stored.outcomes(), sampled_generations(stored.settings.last_generation)
    reaching = outcomes.runs - np.searchsorted(np.sort(outcomes.generation), generations)
    columns = generations, reaching, outcomes.successes_by(generations)
    rows = []
    for generation, reached, solved in np.column_stack(columns).tolist():
        share = wilson(solved, outcomes.runs, analysis.tail)
        needed = float(runs_needed(share.estimate or 0, analysis.z, analysis.round_up))
        rows.append(
            {
                "generation": generation,
                "reached": reached,
                "success_proportion": share,
                "runs_needed": finite(needed),
                "individuals_to_process": finite((generation + 1) * outcomes.population * needed),
            }
        )
    return rows


def _success_cells(row: Row) -> list[str]:
    cells = [str(row["generation"]), f"{row['reached']:,}", proportion(row["success_proportion"])]
    for key in ("runs_needed", "individuals_to_process"):
        cells.append(ABSENT if row[key] is None else amount(row[key]))
    return cells


def _means(curves: MeanCurves, analysis: Analysis) -> list[Row]:
    return [
        {"generation": generation, "running": running} | curves.at(generation, analysis.confidence)
        for generation, running in np.column_stack([curves.generations, curves.running]).tolist()
    ]


def _mean_table(title: str, headings: dict[str, str], rows: list[Row], error_scale: float) -> Table:
    scales = {key: error_scale ** ERROR_POWERS.get(key, 0) for key in headings}
    cells = [
        [
            str(row["generation"]),
            *(with_limits(row[key].scaled(scales[key]), precise) for key in headings),
        ]
        for row in evenly_spaced(rows)
    ]
    return Table(title, ["i", *headings.values()], cells)


def evenly_spaced[Entry](rows: list[Entry]) -> list[Entry]:
    """Return about `ROWS_SHOWN` evenly spaced rows, with the last among them."""
    step = max(1, ceil((len(rows) - 1) / ROWS_SHOWN))
    return [*rows[:-1:step], *rows[-1:]]


def _as_data(rows: list[Row]) -> list[Row]:
    return [
        {
            key: interval_data(value) if isinstance(value, Interval) else value
            for key, value in row.items()
        }
        for row in rows
    ]
