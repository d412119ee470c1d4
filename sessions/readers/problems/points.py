"""Reads a table for regression, with its categorical columns and missing values."""

import re
import unicodedata
from array import array
from collections.abc import Collection, Mapping, Sequence
from math import inf

import numpy as np

from gpengine import limits
from gpengine.errors import InputError
from gpengine.problems.dataset import Dataset, indicated_categories
from gpengine.records import Array
from sessions.readers.numbers import MISSING, is_a_value
from sessions.readers.sheet import Row, Sheet
from sessions.readers.text import LineError, prefix_errors

MAX_CATEGORIES = 100  # A column of text with more is left out, unless it is said to be categorical.
# Such as 45%, $3.20, <0.1 and 12 kg. These are numbers that cannot be read, and not categories.
_NUMBER_WITH_SIGNS = re.compile(r"[^\w\s]{0,2}\s?\d[\d.,\s]*\D{0,6}")
Categories = dict[str, int]  # Each value of a column, with the number that stands for it.


def read_points(
    sheet: Sheet,
    columns: Sequence[int],
    target: int,
    categorical: Collection[int],
    tests: tuple[str, Sheet] | None,
) -> Dataset:
    """Read the columns as regression data. `tests` is the name and the table of a test file."""
    inputs = [column for column in columns if column != target]
    limits.check(len(inputs), limits.DATA_COLUMNS, "inputs")
    sheet.check_cells(len(columns))
    is_text = _text_columns(sheet, inputs) | set(categorical)
    left_out = _identifiers(sheet, is_text.difference(categorical))
    if not (inputs := [column for column in inputs if column not in left_out]):
        raise InputError("has no input: its other columns are names or free text")
    categories: dict[int, Categories] = {
        place: {} for place, column in enumerate(inputs) if column in is_text
    }
    table, dropped = _with_targets(read_columns(sheet, [*inputs, target], categories))
    test_rows = 0
    if tests:
        with prefix_errors(tests[0]):
            found = [tests[1].find(sheet.columns[column]) for column in (*inputs, target)]
            tests[1].check_cells(len(found))
            test_table, _ = _with_targets(read_columns(tests[1], found, categories))
        table, test_rows = np.vstack([table, test_table]), len(test_table)
    headings = [sheet.columns[column] for column in inputs]
    names, table, encodings = _with_indicators(headings, table, categories)
    return Dataset.table(
        names,
        sheet.columns[target],
        table,
        test_rows=test_rows,
        categories=encodings,
        left_out=[sheet.columns[column] for column in sorted(left_out)],
        dropped_rows=dropped,
    )


def read_columns(
    sheet: Sheet, columns: Sequence[int], categories: Mapping[int, Categories]
) -> Array:
    """Read the columns as numbers, with NaN for a missing one.

    Those whose places are in `categories` are text. A value is numbered there when it is first met.
    """
    numeric = [column for place, column in enumerate(columns) if place not in categories]
    values = array("d")
    for row in sheet.rows():
        numbers = _numbers(sheet, row, numeric)
        for place, known in categories.items():
            numbers.insert(place, known.setdefault(category_of(row[1][columns[place]]), len(known)))
            limits.check_so_far(len(known), limits.DATA_COLUMNS, "categories in a column")
        values.extend(numbers)
    return np.frombuffer(values).reshape(-1, len(columns))


def category_of(cell: str) -> str:
    """The cell without what a spreadsheet may add to it, or "" for a missing value."""
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    if text.lower() in MISSING and text.lower() != "none":  # That is a category, as of a dose.
        return ""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def _numbers(sheet: Sheet, row: Row, columns: Sequence[int]) -> list[float]:
    try:
        numbers = sheet.numbers_or_gaps(row, columns)
    except LineError as error:
        raise InputError(
            f"{error}; correct it, or list the column in ignore or categorical"
        ) from None
    if inf in numbers or -inf in numbers:
        raise LineError(row[0], "has a value that is not finite")
    return numbers


def _text_columns(sheet: Sheet, columns: Sequence[int]) -> set[int]:
    """The columns with words and no numbers. A column with both is more likely a slip of typing."""
    undecided, has_words = set(columns), set()
    for _, cells in sheet.rows():
        for column in list(undecided):
            cell = cells[column].strip()
            is_value = is_a_value(cell) or cell.lower() in ("y", "n")
            if _NUMBER_WITH_SIGNS.fullmatch(cell) or (is_value and not cell.isalpha()):
                undecided.remove(column)
            elif not is_value and cell.lower() not in MISSING:
                has_words.add(column)
        if not undecided:
            break
    return has_words & undecided


def _identifiers(sheet: Sheet, columns: Collection[int]) -> set[int]:
    """Those of these columns that have too many different values to learn from."""
    values: dict[int, set[str]] = {column: set() for column in columns}
    rows = 0
    for _, cells in sheet.rows() if columns else ():
        rows += 1
        for column, seen in values.items():
            if len(seen) <= MAX_CATEGORIES:
                seen.add(category_of(cells[column]))
    most = min(max(rows / 2, 2), MAX_CATEGORIES)
    return {column for column, seen in values.items() if len(seen) > most}


def _with_targets(table: Array) -> tuple[Array, list[int]]:
    """The rows that have a target, and the places of the rest."""
    is_missing = np.isnan(table[:, -1])
    if is_missing.all():
        raise InputError("has no value of the target")
    return table[~is_missing] if is_missing.any() else table, np.flatnonzero(is_missing).tolist()


def _with_indicators(
    headings: Sequence[str], table: Array, categories: Mapping[int, Categories]
) -> tuple[list[str], Array, list[tuple[int, str, list[str]]]]:
    """Put inputs of 0 and 1 in place of each categorical column.

    Return the inputs' names, the new table, and the `categories` of `Dataset.table`.
    """
    if not categories:
        return list(headings), table, []
    width = len(headings) + sum(map(len, categories.values()))
    limits.check(len(table) * width, limits.DATA_CELLS, "cells, with one for each category")
    names: list[str] = []
    columns, encodings = [], []
    for place, heading in enumerate(headings):
        known = categories.get(place, {})
        if indicated := indicated_categories(sorted(known)):
            encodings.append((len(names), heading, sorted(known)))
            names += [f"{heading}={category}" for category in indicated]
            columns += [table[:, place] == known[category] for category in indicated]
        else:
            names.append(heading)
            columns.append(table[:, place])
    return names, np.column_stack([*columns, table[:, -1]]), encodings
