"""A row for each run."""

import csv
from collections.abc import Iterable
from typing import TextIO

from sessions.exports.csv_format import spreadsheet_text
from sessions.stored import StoredExperiment

FIELDS = ["individuals", "adjusted", "goal_only", "best_fitness", "best_hits", "best_size"]
TEST_FIELD = "best_test_error"  # Empty where the problem has no test set.


def write_runs(experiments: Iterable[StoredExperiment], stream: TextIO) -> None:
    """The runs that the tables count. CPU time is left out, so that equal runs give equal files."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(
        ["experiment", "run", "success", "generation", "population", *FIELDS, TEST_FIELD]
    )
    for stored in experiments:
        name, population = spreadsheet_text(stored.name), stored.settings.population
        for run, solved, generation, *rest, test_error in stored.runs[
            ["run", "solved", "generation", *FIELDS, TEST_FIELD]
        ].tolist():
            tested = test_error if stored.has_test_set else ""
            writer.writerow([name, run, int(solved), generation, population, *rest, tested])
