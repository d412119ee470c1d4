"""A row for each generation of each run."""

import csv
from collections.abc import Iterable
from typing import TextIO

from gpengine.records import HISTORY
from sessions.exports.csv_format import spreadsheet_text
from sessions.exports.runs import cells
from sessions.session import Session
from sessions.stored import StoredExperiment


def write_generations(
    session: Session, experiments: Iterable[StoredExperiment], stream: TextIO
) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["experiment", "run", "generation", "success", *(HISTORY.names or ())])
    for stored in experiments:
        name = spreadsheet_text(stored.name)
        for outcome, history in zip(stored.runs, session.histories(stored), strict=True):
            run, solved_at = int(outcome["run"]), len(history) - 1 if outcome["solved"] else None
            columns = (cells(history[field]) for field in HISTORY.names or ())
            writer.writerows(
                (name, run, generation, int(generation == solved_at), *entry)
                for generation, entry in enumerate(zip(*columns, strict=True))
            )
