"""Reads a TOML file, within limits on its size and nesting.

`tomllib` has none: deep nesting overflows its stack, a key's memory grows with the square of its
parts, and each table takes a kilobyte. So the text's tokens are counted before it is parsed.
"""

import re
import tomllib
from pathlib import Path
from typing import Any

from gpengine import InputError, limits
from sessions.readers.text import LineError, read_text

# A quote that is never closed is a token too, or the search would start again inside it.
_TOKEN = re.compile(
    r"""
      (?P<comment> \#.* )
    | (?P<text> "{3} (?: [^"\\]+ | \\[\s\S] | "(?!"") )*+ "{0,5}
              | '{3} (?: [^']+ | '(?!'') )*+ '{0,5}
              | " (?: [^"\\\n]+ | \\. )*+ "?
              | ' [^'\n]* '? )
    | (?P<word> \d++\.\d++ | [\w+-]+ )
    | (?P<opening> [\[{] )
    | (?P<closing> [\]}] )
    | (?P<dot> \. )
    | (?P<separator> [=,\n] )
    """,
    re.VERBOSE,
)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    _check_size(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"is not valid TOML: {error}") from None


def _check_size(text: str) -> None:
    depth = dots = tables = 0
    for count, token in enumerate(_TOKEN.finditer(text), start=1):
        length = token.end() - token.start()
        try:
            limits.check_so_far(count, limits.STUDY_TOKENS, "words and signs")
            match token.lastgroup:
                case "text":
                    limits.check(length, limits.TEXT_LENGTH, "characters in quotes")
                case "word":
                    limits.check(length, limits.NUMBER_LENGTH, "characters in a number or key")
                case "opening":
                    depth, tables = depth + 1, tables + 1
                    limits.check_so_far(depth, limits.NESTING, "brackets inside each other")
                case "closing":
                    depth -= 1
                case "dot":
                    dots, tables = dots + 1, tables + 1
                    limits.check_so_far(dots + 1, limits.NESTING, "parts in a key")
                case "separator":
                    dots = 0
            limits.check_so_far(tables, limits.STUDY_TABLES, "tables and lists")
        except InputError as error:
            raise LineError(text.count("\n", 0, token.start()) + 1, str(error)) from None
