"""Reads truth tables in Espresso's PLA format, and in the PLU format of Cartesian GP."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gpengine import InputError, limits
from gpengine.problems.dataset import Dataset, check_table_size
from sessions.readers.problems.cover import Cover
from sessions.readers.text import LineError, check_rows, filled_lines, words_of

# By type: the signs that mean something in an output, and its value where none does.
TYPES = {
    "f": ("1", "0"),
    "fd": ("1-", "0"),
    "fr": ("10", "-"),
    "fdr": ("10-", "-"),
    "r": ("0", "1"),
    "dr": ("0-", "1"),
}
UNSUPPORTED = ("mv", "kiss", "symbolic", "symbolic-output", "pair", "phase")
WORD_BITS = 32
MAX_ROWS = 2**limits.BOOLEAN_INPUTS
MAX_KEYWORDS = 100
_SYNONYMS = str.maketrans("234", "-~1", " \t|\xa0")


@dataclass
class _PlaFile:
    keywords: dict[str, tuple[int, list[str]]] = field(default_factory=dict)
    rows: list[tuple[int, str]] = field(default_factory=list)

    def count(self, keyword: str) -> int:
        if keyword not in self.keywords:
            raise InputError(f"has no .{keyword} line")
        line, words = self.keywords[keyword]
        if len(words) != 1 or not re.fullmatch(r"[0-9]{1,9}", words[0]):
            raise LineError(line, f".{keyword} takes one whole number")
        return int(words[0])

    def names(self, keyword: str, count: int, usual: list[str]) -> list[str]:
        line, names = self.keywords.get(keyword, (0, usual))
        if len(names) != count:
            raise LineError(line, f".{keyword} has {len(names)} names, not {count}")
        return names


def looks_like_pla(text: str) -> bool:
    return bool(re.search(r"^[ \t]*\.[io][ \t]", text[:100_000], re.MULTILINE | re.IGNORECASE))


def read_pla(text: str) -> Dataset:
    file = _parse(text)
    cover, inputs, outputs = _empty_cover(file)
    line, words = file.keywords.get("type", (0, ["fd"]))
    if (kind := "".join(words).lower()) not in TYPES:
        raise LineError(line, f".type must be one of {', '.join(TYPES)}")
    meanings, unmatched = TYPES[kind]
    for line, row in file.rows:
        cube = row.translate(_SYNONYMS)
        if len(cube) != inputs + outputs:
            raise LineError(line, f"has {len(cube)} values, not {inputs + outputs}")
        if cube[:inputs].strip("01-") or cube[inputs:].strip("01-~"):
            raise LineError(line, "has a value other than 0, 1 and -")
        cover.add(line, cube[:inputs], cube[inputs:], meanings)
    return cover.dataset(unmatched)


def read_plu(text: str) -> Dataset:
    """Read a PLU file, in which each value is a word that packs up to 32 cases."""
    file = _parse(text)
    cover, inputs, outputs = _empty_cover(file)
    limits.check(len(file.rows) * WORD_BITS, 2**limits.BOOLEAN_INPUTS, "cases")
    for line, row in file.rows:
        words = words_of(line, row)
        if len(words) != inputs + outputs:
            raise LineError(line, f"has {len(words)} values, not {inputs + outputs}")
        for case in _unpack_cases(line, words, min(2**inputs, WORD_BITS)):
            cover.add(line, case[:inputs], case[inputs:])
    return cover.dataset()


def _unpack_cases(line: int, words: list[str], count: int) -> Iterator[str]:
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,10}", word) or not -(2**31) <= int(word) < 2**WORD_BITS:
            raise LineError(line, f'"{word[:40]}" is not a 32-bit word')
    columns = (f"{int(word) % 2**count:0{count}b}" for word in words)
    return map("".join, zip(*columns, strict=True))


def _empty_cover(file: _PlaFile) -> tuple[Cover, int, int]:
    inputs, outputs = file.count("i"), file.count("o")
    check_table_size(inputs, outputs)
    if "p" in file.keywords and (promised := file.count("p")) != len(file.rows):
        message = f".p promises {promised:,} rows, and there are {len(file.rows):,}"
        raise LineError(file.keywords["p"][0], message)
    if not file.rows:
        raise InputError("has no rows of data")
    names = (
        file.names("ilb", inputs, [f"d{bit}" for bit in reversed(range(inputs))]),
        file.names("ob", outputs, [f"out{number}" for number in range(outputs)]),
    )
    return Cover(*names), inputs, outputs


def _parse(text: str) -> _PlaFile:
    check_rows(text, MAX_ROWS, spare_lines=MAX_ROWS)  # Each row may have a comment.
    file = _PlaFile()
    for line, whole in filled_lines(text):
        content = whole.partition("#")[0].strip()
        if content.startswith("."):
            keyword, *words = words_of(line, content)
            keyword = keyword[1:].lower()
            if keyword in ("e", "end"):
                break
            if keyword in UNSUPPORTED:
                raise LineError(line, f".{keyword} is not supported")
            if keyword in file.keywords:
                raise LineError(line, f"has a second .{keyword}")
            file.keywords[keyword] = line, words
            limits.check_so_far(len(file.keywords), MAX_KEYWORDS, "keywords")
        elif content and (file.keywords or not content[0].isalpha()):  # Or else it is a title.
            file.rows.append((line, content))
            limits.check_so_far(len(file.rows), MAX_ROWS, "rows")
    return file
