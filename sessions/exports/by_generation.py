"""An experiment's measures at each generation."""

from collections.abc import Iterable
from math import inf
from typing import Any

from gpengine.records import Records
from gpengine.stats import Analysis, Interval, mean_curves, runs_needed
from gpengine.stats.proportion import wilson
from sessions.exports.document import Table, finite, interval_data
from sessions.figures import ABSENT, amount, precise, proportion, with_limits
from sessions.stored import StoredExperiment

ROWS_SHOWN = 10
FORMS = {
    "average_of_generation": "Average of gen.",
    "best_of_generation": "Best of gen.",
    "best_of_run": "Best of run",
}
MEAN_TABLES = {
    "Mean fitness": {f"{key}_fitness": heading for key, heading in FORMS.items()},
    "Mean hits": {f"{key}_hits": heading for key, heading in FORMS.items()},
    "Spread and size": {"fitness_variance": "Variance of fitness", "mean_size": "Mean size"},
}


def generation_records(
    stored: StoredExperiment, histories: Iterable[Records], analysis: Analysis
) -> list[dict[str, Any]]:
    outcomes, last = stored.outcomes(), stored.settings.generations
    curves = mean_curves(histories, last, confidence=analysis.confidence)
    solved, records = outcomes.successes_by_generation(last).tolist(), []
    for generation, running in enumerate(curves.running):
        share = wilson(solved[generation], outcomes.runs, analysis.tail)
        needed = float(runs_needed(share.estimate or 0, analysis.z, analysis.round_up))
        records.append(
            {
                "generation": generation,
                "running": running,
                "success_proportion": interval_data(share),
                "runs_needed": finite(needed),
                "individuals_to_process": finite((generation + 1) * outcomes.population * needed),
                **{key: interval_data(means[generation]) for key, means in curves.series.items()},
            }
        )
    return records


def generation_tables(records: list[dict[str, Any]]) -> list[Table]:
    """Evenly spaced generations, and the last."""
    if not records:
        return []
    shown = [*records[: -1 : max(1, -(-(len(records) - 1) // ROWS_SHOWN))], records[-1]]
    successes = [
        [
            str(record["generation"]),
            f"{record['running']:,}",
            proportion(_interval(record["success_proportion"])),
            *(
                ABSENT if record[key] is None else amount(record[key])
                for key in ("runs_needed", "individuals_to_process")
            ),
        ]
        for record in shown
    ]
    columns = ["i", "Still running", "P(i)", "R", "I(i), individuals"]
    return [Table("Success by generation", columns, successes)] + [
        Table(
            title,
            ["i", *headings.values()],
            [
                [
                    str(each["generation"]),
                    *(with_limits(_interval(each[k]), precise) for k in headings),
                ]
                for each in shown
            ],
        )
        for title, headings in MEAN_TABLES.items()
    ]


def _interval(data: dict[str, Any]) -> Interval:
    low, high = data["low"], data["high"]
    return Interval(data["estimate"], -inf if low is None else low, inf if high is None else high)
