"""Reads DEAP's printed logbook. Chapters repeat each statistic, in the order of their names."""

import re
from collections.abc import Iterable, Iterator

from gpengine import InputError, limits
from sessions.readers.results.log import SPARE_LINES, Log
from sessions.readers.text import LineError, check_rows, filled_lines, words_of

STATISTICS = {
    "min": "least_fitness",
    "max": "greatest_fitness",
    "avg": "mean_fitness",
    "mean": "mean_fitness",
}
_HEADER = re.compile(r"^ *gen[ \t]+n?evals[ \t]", re.IGNORECASE | re.MULTILINE)
_ONE_IN_BRACKETS = re.compile(r"[\[(] *([^\s,\[(]+?),? *[\])]")


def looks_like_deap(text: str) -> bool:
    return bool(_HEADER.search(text[:20_000]))


def read_deap(text: str) -> Log:
    check_rows(text, limits.RESULT_ROWS, SPARE_LINES)
    lines = ((number, line.lower()) for number, line in filled_lines(text))
    top: list[str] = []  # Up to the first header, which is near the start.
    while not (top and _HEADER.match(top[-1])):
        number, line = next(lines)
        top.append(line)
    header = words_of(number, line)
    has_chapters = len(top) >= 3 and not top[-2].strip("- \t")
    chapters = top[-3].split() if has_chapters else ["fitness"]
    return Log.of_words(_rows(lines, header), _column_indexes(header, chapters))


def _rows(lines: Iterable[tuple[int, str]], header: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        words = words_of(number, _ONE_IN_BRACKETS.sub(r"\1", line))
        if _HEADER.match(line) and words != header:
            raise LineError(number, "has other columns than the first header")
        if words[0].isdecimal():  # The rest is a header, or whatever else the program printed.
            if len(words) != len(header):
                raise LineError(number, f"has {len(words)} values, not {len(header)}")
            yield number, words


def _column_indexes(header: list[str], chapters: list[str]) -> dict[str, int]:
    of_fitness = [index for index, name in enumerate(chapters) if name.startswith("fit")]
    if len(of_fitness) != 1:
        raise InputError(f"needs one chapter called fitness; it has {', '.join(chapters)}")
    indexes = {"generation": 0}
    for word, name in STATISTICS.items():
        found = [index for index, heading in enumerate(header) if heading == word]
        if len(found) not in (0, len(chapters)):
            raise InputError(f'has "{word}" in only some chapters, so it is not clear whose it is')
        if found:
            indexes[name] = found[of_fitness[0]]
        if found and name == "mean_fitness" and "size" in chapters:
            indexes["mean_size"] = found[chapters.index("size")]
    return indexes
