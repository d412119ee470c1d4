"""Exports the test rows of each run on a user's table, so that other systems can have the same."""

import csv
from collections.abc import Iterable
from itertools import repeat
from typing import TextIO

import numpy as np

from gpengine.errors import InputError
from gpengine.problems.regression.definition import TableProblem
from sessions.experiments.stored import StoredExperiment
from sessions.formats.csv_format import spreadsheet_text


def write_splits(experiments: Iterable[StoredExperiment], stream: TextIO) -> None:
    """Write a CSV row for each test row of each planned run. A file's rows count from 1."""
    if not (split := [stored for stored in experiments if stored.settings.problem.test_share]):
        raise InputError("no experiment here holds out a share of a table's rows")
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["experiment", "run", "test_row"])
    for stored in split:
        data, table = stored.settings.problem.data, stored.settings.problem.definition
        assert data
        assert isinstance(table, TableProblem)
        dropped = data.facts.get("dropped_rows", [])
        in_file = np.delete(np.arange(1, data.rows + len(dropped) + 1), dropped)
        for run in range(1, stored.settings.runs + 1):
            rows = in_file[table.row_order(stored.seed, run)[table.cases :]].tolist()
            writer.writerows(zip(repeat(spreadsheet_text(stored.name)), repeat(run), rows))
