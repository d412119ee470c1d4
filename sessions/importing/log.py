"""What every format is read into: columns with agreed names, and a line for each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gpengine.records import Records
from sessions.reading.numbers import read_number
from sessions.reading.text import LineError

UNNUMBERED = "row "  # How the label starts of a run that has only its place in a file.


@dataclass
class Log:
    """Without `runs`, a row is a generation, and a new run starts where they start again."""

    lines: Records
    columns: dict[str, Records]
    experiments: Sequence[str] = ()
    runs: Sequence[str] = ()
    is_higher_better: bool = False  # Whether the format itself says so.

    @classmethod
    def of_words(cls, rows: Sequence[tuple[int, list[str]]], places: dict[str, int]) -> Log:
        columns = {
            name: np.array([_number(line, words[place]) for line, words in rows])
            for name, place in places.items()
        }
        return cls(np.array([line for line, _ in rows]), columns)

    def require(self, holds: Records, message: str) -> None:
        if not holds.all():
            raise LineError(int(self.lines[np.argmin(holds)]), message)


def _number(line: int, word: str) -> float:
    if word.lower() == "nan":
        return np.nan
    if (value := read_number(word, "," if "," in word else ".")) is None:
        raise LineError(line, f'has "{word[:40]}", not a number')
    return value
