"""Reads a user's file as text, within size limits, and adds its name and line to errors."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from gpengine import InputError, limits
from gpengine.schema.settings import Fault, SettingError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # In order of preference.
_REST_OF_LINE = re.compile(r"\S.*")


class LineError(InputError):
    """An error at a given line of a file."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"line {line:,}: {message}")


@contextmanager
def prefix_errors(source: object) -> Iterator[None]:
    """Put the source's name before the message of any `InputError` that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def fault_in(source: object, error: InputError) -> Fault:
    """Put the source's name before an error, keeping the key of the setting that would fix it."""
    key, message = error.fault if isinstance(error, SettingError) else ("", str(error))
    return Fault(key, f"{source}: {message}")


def read_text(path: Path) -> str:
    """Read a file that may be gzipped, detecting its encoding and normalising its newlines."""
    return _decode(_read_bytes(path)).replace("\r\n", "\n").replace("\r", "\n")


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number. A list of them would dwarf the text."""
    number, previous = 1, 0
    for rest in _REST_OF_LINE.finditer(text):
        start = text.rfind("\n", 0, rest.start()) + 1
        number, previous = number + text.count("\n", previous, start), start
        check_line(number, rest.end() - start, limits.LINE_LENGTH, "characters")
        yield number, text[start : rest.end()]


def count_filled_lines(text: str, most: int) -> int:
    """How many lines are not blank. The count stops at one more than `most`."""
    return sum(1 for _ in islice(_REST_OF_LINE.finditer(text), most + 1))


def check_rows(text: str, most: int, spare_lines: int) -> None:
    """Refuse too many rows without reading them. `spare_lines` may be titles or comments."""
    if text.count("\n") >= most + spare_lines:
        rows = count_filled_lines(text, most + spare_lines) - spare_lines
        limits.check_so_far(rows, most, "rows")


def check_line(number: int, count: int, limit: int, things: str) -> None:
    """Refuse a line that has more than `limit` of something, giving the line's number."""
    if count > limit:
        with prefix_errors(f"line {number:,}"):
            limits.check(count, limit, things)


def words_of(number: int, line: str) -> list[str]:
    """Split the line with this number at white space, refusing too many words."""
    words = line.split()
    check_line(number, len(words), limits.LINE_VALUES, "values")
    return words


def stem_of(path: Path) -> str:
    """Return the file's name without its suffix, or any .gz after that."""
    return Path(path.stem).stem if _is_gzipped(path) else path.stem


def suffix_of(path: Path) -> str:
    """Return the file's suffix in lower case, ignoring any .gz after it."""
    return (Path(path.stem) if _is_gzipped(path) else path).suffix.lower()


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _decode(data: bytes) -> str:
    # The library's own choice can be cp1252 for a table of numbers that is sound UTF-8.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    decoded = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if decoded is None or "\0" in str(decoded):
        raise InputError("is not plain text; save it as UTF-8 text or CSV")
    return str(decoded)


def _read_bytes(path: Path) -> bytes:
    try:
        with gzip.open(path) if _is_gzipped(path) else path.open("rb") as stream:
            data = stream.read(limits.INPUT_FILE_BYTES + 1)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limits.INPUT_FILE_BYTES:
        raise InputError(f"is over the limit of {limits.INPUT_FILE_BYTES >> 20} MB")
    limits.check(max(data.count(b"\n"), data.count(b"\r")), limits.INPUT_FILE_LINES, "lines")
    return data
