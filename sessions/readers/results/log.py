"""Defines `Log`, the columns with standard names that every format of results is read into."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gpengine import InputError
from gpengine.records import Array
from sessions.readers.numbers import read_number
from sessions.readers.text import LineError

UNNUMBERED = "row "  # The start of the label of a run that is known only by its row in a file.
SPARE_LINES = 1_000_000  # Of a log: each run may have a header.


@dataclass
class Log:
    """A file of results as columns of numbers, with each row's line number for error messages.

    Without `runs`, a row is a generation, and a new run starts where the generations start again.
    """

    lines: Array
    columns: dict[str, Array]
    experiments: Sequence[str] = ()
    runs: Sequence[str] = ()
    is_higher_better: bool = False  # Whether the format itself says so.

    @classmethod
    def of_words(cls, rows: Iterable[tuple[int, list[str]]], indexes: dict[str, int]) -> Log:
        """Build a log from (line, words) rows, given the index of each named column."""
        numbers = (
            (line, [_number(line, words[index]) for index in indexes.values()])
            for line, words in rows
        )
        return cls.of_numbers(numbers, list(indexes))

    @classmethod
    def of_numbers(cls, rows: Iterable[tuple[int, list[float]]], names: Sequence[str]) -> Log:
        """Build a log from (line, numbers) rows, given the names of the columns."""
        lines, values = array("q"), array("d")
        for line, numbers in rows:
            lines.append(line)
            values.extend(numbers)
        if not lines:
            raise InputError("has no rows of data")
        columns = np.frombuffer(values).reshape(len(lines), -1).T
        return cls(np.frombuffer(lines, np.int64), dict(zip(names, columns, strict=True)))

    def require(self, holds: Array, message: str) -> None:
        """Raise an error at the line of the first row for which the condition does not hold."""
        if not holds.all():
            raise LineError(int(self.lines[np.argmin(holds)]), message)


def _number(line: int, word: str) -> float:
    if word.lower() == "nan":
        return np.nan
    if (value := read_number(word, "," if "," in word else ".")) is None:
        raise LineError(line, f'has "{word[:40]}", not a number')
    return value
