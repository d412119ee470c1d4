"""Reads a table from a CSV or TSV file, detecting its delimiter, header and decimal sign."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile
from math import nan

lazy from clevercsv import Detector

from gpengine import InputError, limits
from gpengine.errors import suggestion
from sessions.readers.numbers import MISSING, decimal_sign, is_a_value, read_number
from sessions.readers.text import (
    LineError,
    check_line,
    check_rows,
    count_filled_lines,
    filled_lines,
)

SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 20_000
# A file's decimal sign, by its delimiter, where none of its numbers can tell.
USUAL_SIGNS = {",": ".", " ": "."}
TOTALS = frozenset({"total", "totals", "total:", "grand total"})

Row = tuple[int, list[str]]


class Sheet:
    """A table of text cells. Each row comes with its line number, for error messages.

    Titles above the header, blank rows, a last row of totals and an unnamed first column are
    left out.
    """

    def __init__(self, text: str, most_rows: int = limits.DATA_ROWS) -> None:
        check_rows(text, most_rows, SAMPLE_LINES)
        self._text, self._most_rows = text, most_rows
        self._delimiter = _delimiter_of(text)
        self._has_commas = "," in text and (self._delimiter != "," or '"' in text)
        sample = list(islice(self._filled_rows(), SAMPLE_LINES))
        if not sample:
            raise InputError("is empty")
        header, self._first_line, self._width = _find_header(sample)
        self.has_header, self._header = bool(header), header
        named = header or [f"x{number + 1}" for number in range(self._width)]
        self._left = next(index for index, name in enumerate(named) if name.strip())
        self.columns = [" ".join(name.split()) for name in named[self._left :]]
        self._indexes_by_key: dict[str, list[int]] = {}
        for index, name in enumerate(self.columns):
            self._indexes_by_key.setdefault(key_of(name), []).append(index)

    def rows(self) -> Iterator[Row]:
        """Yield each row of data, as its line number and its cells."""
        count = 0
        for line, cells in _without_totals(self._filled_rows()):
            if line < self._first_line or cells[: self._width] == self._header:
                continue
            if len(cells) < self._width or any(cell.strip() for cell in cells[self._width :]):
                raise LineError(line, f"has {len(_trimmed(cells))} values, not {self._width}")
            count += 1
            limits.check_so_far(count, self._most_rows, "rows")
            yield line, cells[self._left : self._width]
        if not count:
            raise InputError("has no rows of data")

    def check_cells(self, columns: int) -> None:
        """Refuse a table that has too many cells in this many columns, without reading them."""
        lines = count_filled_lines(self._text, self._most_rows)
        above = sum(
            1 for _ in takewhile(lambda row: row[0] < self._first_line, self._filled_rows())
        )
        limits.check((lines - above) * columns, limits.DATA_CELLS, "cells")

    def find(self, name: str) -> int:
        """Return the index of the named column, ignoring case and separators if need be."""
        loose = self._indexes_by_key.get(key_of(name), [])
        exact = [index for index in loose if self.columns[index] == name]
        if len(found := exact or loose) > 1:
            raise InputError(f'has {len(found)} columns called "{name}"')
        if not found:
            hint = suggestion(name, self.columns) or f"; it has {', '.join(self.columns[:20])}"
            raise InputError(f'has no column "{name}"{hint}')
        return found[0]

    def number(self, row: Row, column: int) -> float:
        """Return one cell as a number, or raise an error that names its line and column."""
        cell = row[1][column]
        if (value := read_number(cell, self._decimal_sign)) is None:
            is_missing = cell.strip().lower() in MISSING
            fault = "has a missing value" if is_missing else f'has "{cell[:40]}", not a number'
            raise LineError(row[0], f'column "{self.columns[column]}" {fault}')
        return value

    def numbers_or_gaps(self, row: Row, columns: Sequence[int]) -> list[float]:
        """Return these cells as numbers, with NaN for a missing value."""
        cells = row[1]
        if self._decimal_sign == "." and "_" not in "".join([cells[column] for column in columns]):
            try:  # Most files need nothing more, and this is quicker.
                return [float(cells[column] or nan) for column in columns]
            except ValueError:
                pass
        return [
            nan if cells[column].strip().lower() in MISSING else self.number(row, column)
            for column in columns
        ]

    @cached_property
    def _decimal_sign(self) -> str:
        usual = USUAL_SIGNS.get(self._delimiter)
        if not self._has_commas and self._delimiter != ";":
            return "."
        return decimal_sign(((line, cell) for line, cells in self.rows() for cell in cells), usual)

    def _filled_rows(self) -> Iterator[Row]:
        number = row_length = 0

        def lines() -> Iterator[str]:
            nonlocal number, row_length
            for number, line in filled_lines(self._text):
                row_length += len(line)  # Quotes can hold a row open over any number of lines.
                check_line(number, row_length, limits.LINE_LENGTH, "characters in its row")
                yield line + "\n"

        try:
            for cells in csv.reader(lines(), delimiter=self._delimiter, skipinitialspace=True):
                row_length = 0
                check_line(number, len(cells), limits.LINE_VALUES, "values")
                if "".join(cells).strip() and not _is_comment(cells):
                    yield number, cells
        except csv.Error as error:
            raise LineError(number, str(error)) from None


def key_of(heading: str) -> str:
    """Return a heading without its case and separators, for matching it loosely."""
    return re.sub(r"[\s_.-]+", "", heading.casefold())


def _without_totals(rows: Iterator[Row]) -> Iterator[Row]:
    """Leave out the last row if it starts with Total, unless other rows do too."""
    last, totals, is_total = None, 0, False
    for row in rows:
        if last:
            yield last
        is_total = row[1][0].strip().lower() in TOTALS
        last, totals = row, totals + is_total
    if last and not (is_total and totals == 1):
        yield last


def _delimiter_of(text: str) -> str:
    lines = islice(filled_lines(text), SAMPLE_LINES)
    sample = "".join(f"{line[:SAMPLE_CHARACTERS]}\n" for _, line in lines)
    dialect = Detector().detect(sample[:SAMPLE_CHARACTERS], delimiters=[",", ";", "\t", "|"])
    if dialect and dialect.delimiter:
        return dialect.delimiter
    if not re.search("[ ,;\t]", sample.rstrip().rpartition("\n")[2].strip()):
        return ","  # There is one column, whose heading may have spaces.
    return max(" ,;\t", key=lambda sign: (sign != " " and sign in sample, sample.count(sign)))


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") and len(_trimmed(cells)) == 1


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(index + 1 for index, cell in enumerate(cells) if cell.strip())]


def _find_header(sample: list[Row]) -> tuple[list[str], int, int]:
    """Return the header if there is one, the first line of data, and the number of columns."""
    rows = [(line, _trimmed(cells)) for line, cells in sample]
    widths = Counter(len(cells) for _, cells in rows if any(map(is_a_value, cells)))
    width = max(widths, key=lambda length: (widths[length], length), default=len(rows[0][1]))
    header: list[str] = []
    header_line = 0
    for line, cells in rows:
        values = [cell for cell in cells if is_a_value(cell)]
        if values and (len(cells) >= width or len(values) == len(cells) or header_line):
            if len(cells) > len(header) and _has_words_above_numbers(cells, rows[-1][1]):
                return cells, line + 1, len(cells)
            if not header_line and cells == list(map(str, range(max(width, 2)))):
                raise LineError(line, "could be a header or data; give the columns names")
            first_line = header_line + 1 if header_line else line
            return header, first_line, len(header) or width
        if (
            not values
            and len(cells) > max(len(header), min(width - 1, 1))
            and not _is_all_missing(cells)
        ):
            header_line, header = line, cells
    return header, header_line + 1, len(header) or width


def _is_all_missing(cells: list[str]) -> bool:
    return all(cell.strip().lower() in MISSING | {"-"} for cell in cells)


def _has_words_above_numbers(cells: list[str], later: list[str]) -> bool:
    """Whether a word stands above a number, as in a header such as 2019, 2020, target."""
    pairs = zip(cells, later, strict=False)
    return any(is_a_value(below) and _is_a_word(cell) for cell, below in pairs)


def _is_a_word(cell: str) -> bool:
    return cell.strip()[:1].isalpha() and not (is_a_value(cell) or _is_all_missing([cell]))
