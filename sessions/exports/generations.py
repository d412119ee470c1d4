"""Exports a CSV file with a row for each generation of each run."""

import csv
from collections.abc import Iterable
from itertools import repeat
from typing import TextIO

from gpengine.records import GENERATION_MEASURES
from sessions.experiments.stored import StoredExperiment
from sessions.exports.runs import cells
from sessions.formats.csv_format import spreadsheet_text
from sessions.session import Session

FIELDS = [*(GENERATION_MEASURES.names or ()), "individuals"]


def write_generations(
    session: Session, experiments: Iterable[StoredExperiment], stream: TextIO
) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["experiment", "run", "generation", "success", *FIELDS])
    for stored in experiments:
        name = spreadsheet_text(stored.name)
        for outcome, history in zip(stored.runs, session.histories(stored), strict=True):
            run = int(outcome["run"])
            solved_at = outcome["generation"] if outcome["solved"] else -1
            successes = (history["generation"] == solved_at).astype(int).tolist()
            generations, *rest = (cells(history[field]) for field in ("generation", *FIELDS))
            writer.writerows(zip(repeat(name), repeat(run), generations, successes, *rest))
