"""Reads ECJ's short statistics: the generation, any sizes and times, then three fitnesses."""

import re
from collections.abc import Iterator

from gpengine import limits
from sessions.readers.results.log import SPARE_LINES, Log
from sessions.readers.text import LineError, check_rows, filled_lines, words_of

COLUMN_INDEXES = {"generation": 0, "mean_fitness": -3, "best_fitness": -2, "best_so_far": -1}


def looks_like_ecj(text: str) -> bool:
    """Recognise it by its header or, in older versions, by having only numbers and spaces."""
    start = text[:2000].lstrip()
    return "bestofgenfitness" in start.lower() or bool(re.match(r"0( +[-+.\w]+){3}", start))


def read_ecj(text: str) -> Log:
    check_rows(text, limits.RESULT_ROWS, SPARE_LINES)
    log = Log.of_words(_rows(text), COLUMN_INDEXES)
    is_in_order = ~(log.columns.pop("best_so_far") < log.columns["best_fitness"])
    log.require(is_in_order, "is not as ECJ writes it: the best so far is below the generation's")
    log.is_higher_better = True
    return log


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    width = 0
    for number, line in filled_lines(text):
        words = words_of(number, line)
        if words[0].isdecimal():
            width = width or max(len(words), len(COLUMN_INDEXES))
            if len(words) != width:
                raise LineError(number, f"has {len(words)} values, not {width}")
            yield number, words
