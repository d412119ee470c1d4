"""Finds the target of a CSV or TSV table, and reads one that is a truth table."""

from collections.abc import Sequence

from gpengine import InputError, limits
from gpengine.problems.dataset import Dataset
from gpengine.schema.settings import SettingError
from sessions.readers.numbers import read_number
from sessions.readers.problems.cover import Cover
from sessions.readers.sheet import Row, Sheet, key_of
from sessions.readers.text import LineError

USUAL_TARGET = "target"
USUAL_LAST = ("y", "z", "output")
EITHER = ("-", "x", "*")
_SIGNS: dict[float | None, str] = {0: "0", 1: "1"}


def holds_truths(sheet: Sheet, columns: Sequence[int]) -> bool:
    """Whether the columns look like a truth table: they have no number other than 0 and 1."""
    cells = (cell for _, row in sheet.rows() for cell in {row[column] for column in columns})
    return all(_sign(cell) or read_number(cell.replace(",", "."), ".") is None for cell in cells)


def regression_target(sheet: Sheet, columns: list[int], targets: list[int]) -> int:
    """The target's column. If none is given, a heading must show it."""
    if len(targets) > 1:
        raise InputError("a regression has one target")
    named = _columns_called_target(sheet, columns)
    if not sheet.has_header or key_of(sheet.columns[columns[-1]]) in USUAL_LAST:
        named.append(columns[-1])
    if not (targets or named):
        raise SettingError(
            "target", f'say which column is the target, such as "{sheet.columns[columns[-1]]}"'
        )
    return (targets or named)[0]


def read_truths(sheet: Sheet, columns: list[int], targets: list[int]) -> Dataset:
    """Read the columns as a truth table. With no targets given, the outputs are inferred."""
    most_columns = limits.BOOLEAN_INPUTS + limits.BOOLEAN_OUTPUTS
    limits.check(len(columns), most_columns, "Boolean inputs and outputs")
    targets = targets or _columns_called_target(sheet, columns) or _infer_outputs(sheet, columns)
    inputs = [column for column in columns if column not in targets]
    input_names = [sheet.columns[column] for column in inputs]
    cover = Cover(input_names, [sheet.columns[column] for column in targets])
    for row in sheet.rows():
        cover.add(row[0], _signs(sheet, row, inputs), _signs(sheet, row, targets))
    return cover.dataset()


def _columns_called_target(sheet: Sheet, columns: list[int]) -> list[int]:
    return [column for column in columns if key_of(sheet.columns[column]) == USUAL_TARGET]


def _infer_outputs(sheet: Sheet, columns: list[int]) -> list[int]:
    """Return the columns after the inputs, if the table is complete enough to show them."""
    rows = {_signs(sheet, row, columns) for row in sheet.rows()}
    inputs = len(rows).bit_length() - 1
    if 0 < inputs < len(columns):
        starts = {row[:inputs] for row in rows}
        is_complete = len(starts) == 2**inputs and not any("-" in start for start in starts)
        if is_complete and (len(rows) == len(starts) or inputs == len(columns) - 1):
            return columns[inputs:]
    raise SettingError("target", "does not list each combination of inputs once; name its outputs")


def _signs(sheet: Sheet, row: Row, columns: Sequence[int]) -> str:
    for column in columns:
        if not _sign(row[1][column]):
            value = sheet.number(row, column)
            raise LineError(row[0], f'column "{sheet.columns[column]}" has {value:g}, not 0 or 1')
    return "".join(_sign(row[1][column]) for column in columns)


def _sign(cell: str) -> str:
    """Return "0", "1" or "-" (don't care), or an empty string for any other value."""
    if cell in ("0", "1"):
        return cell
    if cell.strip().lower() in EITHER:
        return "-"
    return _SIGNS.get(read_number(cell.replace(",0", ".0"), "."), "")
