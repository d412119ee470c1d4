"""DEAP's logbook, as it is printed. Chapters repeat each statistic, in the order of their names."""

import re

from gpengine import InputError
from sessions.importing.log import Log
from sessions.reading.text import LineError

STATISTICS = {
    "min": "least_fitness",
    "max": "greatest_fitness",
    "avg": "mean_fitness",
    "mean": "mean_fitness",
}
_HEADER = re.compile(r"^ *gen[ \t]+n?evals[ \t]", re.IGNORECASE | re.MULTILINE)
_ONE_IN_BRACKETS = re.compile(r"[\[(] *([^\s,]+?),? *[\])]")


def looks_like_deap(text: str) -> bool:
    return bool(_HEADER.search(text[:20_000]))


def read_deap(text: str) -> Log:
    lines = [(n, it) for n, it in enumerate(text.lower().splitlines(), start=1) if it.strip()]
    first = next(place for place, (_, line) in enumerate(lines) if _HEADER.match(line))
    header = lines[first][1].split()
    has_chapters = first >= 2 and not lines[first - 1][1].strip("- \t")
    chapters = lines[first - 2][1].split() if has_chapters else ["fitness"]
    rows = []
    for number, line in lines[first:]:
        words = _ONE_IN_BRACKETS.sub(r"\1", line).split()
        if _HEADER.match(line) and words != header:
            raise LineError(number, "has other columns than the first header")
        if words[0].isdecimal():  # The rest is a header, or whatever else the program printed.
            if len(words) != len(header):
                raise LineError(number, f"has {len(words)} values, not {len(header)}")
            rows.append((number, words))
    if not rows:
        raise InputError("has no rows of data")
    return Log.of_words(rows, _places(header, chapters))


def _places(header: list[str], chapters: list[str]) -> dict[str, int]:
    of_fitness = [place for place, name in enumerate(chapters) if name.startswith("fit")]
    if len(of_fitness) != 1:
        raise InputError(f"needs one chapter called fitness; it has {', '.join(chapters)}")
    places = {"generation": 0}
    for word, name in STATISTICS.items():
        found = [place for place, each in enumerate(header) if each == word]
        if len(found) not in (0, len(chapters)):
            raise InputError(f'has "{word}" in only some chapters, so it is not clear whose it is')
        if found:
            places[name] = found[of_fitness[0]]
        if found and name == "mean_fitness" and "size" in chapters:
            places["mean_size"] = found[chapters.index("size")]
    return places
