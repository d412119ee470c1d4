"""Predicts the target for the rows of a user's file."""

import csv
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from gpengine.errors import InputError
from gpengine.records import Array
from sessions.models.model import Model, best_model
from sessions.readers.problems.points import Categories, read_columns
from sessions.readers.sheet import Sheet
from sessions.readers.text import prefix_errors, read_text
from sessions.session import Session


def predict(
    session: Session, name: str, file: str | PathLike[str], run: int | None = None
) -> Array:
    """A prediction for each row of a table, by default from the run with least training error."""
    model = best_model(session, name, run)
    return model.predict(read_inputs(model, Path(file)))


def read_inputs(model: Model, path: Path) -> dict[str, Any]:
    """Read the model's columns from a table that has them in any order, and perhaps others."""
    _ = model.points  # A problem that is no regression is refused before the file is blamed.
    columns = model.columns
    categories: dict[int, Categories] = {
        place: {} for place, column in enumerate(columns) if column.categories
    }
    with prefix_errors(path):
        sheet = Sheet(read_text(path))
        found = [sheet.find(column.heading) for column in columns]
        if len(set(found)) < len(found):
            twice = next(column for column in found if found.count(column) > 1)
            raise InputError(f'has one column "{sheet.columns[twice]}", where two are needed')
        sheet.check_cells(len(found))
        values: list[Any] = list(read_columns(sheet, found, categories).T)
    for place, known in categories.items():
        values[place] = np.array(list(known), object)[values[place].astype(int)]
    return {column.heading: each for column, each in zip(columns, values, strict=True)}


def count_missing(inputs: dict[str, Any]) -> int:
    """The numbers that are missing from what `read_inputs` gave."""
    return sum(int(np.isnan(values).sum()) for values in inputs.values() if values.dtype == float)


def write_predictions(predictions: Array, stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["prediction"])
    writer.writerows(zip(predictions.tolist()))
