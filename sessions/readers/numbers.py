"""Parses numbers and truth values as spreadsheets write them. A file has one decimal sign."""

import re
from collections.abc import Iterable
from contextlib import suppress

from sessions.readers.text import LineError

TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
LETTERS = {"t": 1.0, "y": 1.0, "f": 0.0, "n": 0.0}
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?"}

_GROUPED = {
    sign: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{other}\d{{3}})+(\{sign}\d*)?")
    for sign, other in (".,", ",.")
}
_PLAIN = {sign: re.compile(rf"[-+]?\d*\{sign}\d+([eE][-+]?\d+)?") for sign in ".,"}
_SPACES = re.compile(r"(?<=\d)[ \xa0\u202f'](?=\d{3}(?!\d))")


def decimal_sign(cells: Iterable[tuple[int, str]], usual: str | None) -> str:
    """Return the decimal sign, "." or ",", of a file's (line, cell) pairs.

    It comes from the first number that can be read only one way, or else it is the usual sign.
    """
    ambiguous = None
    for line, cell in cells:
        if "," in cell or "." in cell:
            text = _tidied(cell)
            signs = [
                sign
                for sign in ".,"
                if _GROUPED[sign].fullmatch(text) or _PLAIN[sign].fullmatch(text)
            ]
            if len(signs) == 1:
                return signs[0]
            if signs and (not usual or "," in cell):
                ambiguous = ambiguous or (line, cell)
    if ambiguous:
        advice = "save it with decimal points, and with no thousands separators"
        raise LineError(ambiguous[0], f'"{ambiguous[1]}" can be read in two ways; {advice}')
    return usual or "."


def read_number(cell: str, sign: str) -> float | None:
    """Return the cell as a number, given the decimal sign, or None if it is not one."""
    text = _tidied(cell)
    separator = "," if sign == "." else "."
    if _GROUPED[sign].fullmatch(text):
        text = text.replace(separator, "")
    if separator not in text and "_" not in text and text.lower() not in MISSING:
        with suppress(ValueError):
            return float(text.replace(",", "."))
    return (TRUTHS | LETTERS).get(text.lower())


def is_a_value(cell: str) -> bool:
    """Whether the cell is a number or a truth value, and so could not be a heading."""
    word = cell.strip().lower()
    return word not in ("y", "n") and any(read_number(cell, sign) is not None for sign in ".,")


def _tidied(cell: str) -> str:
    return _SPACES.sub("", cell.strip().replace("\N{MINUS SIGN}", "-"))
