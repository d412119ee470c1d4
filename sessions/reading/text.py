"""A user's file as text."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from gpengine import InputError, limits
from gpengine.settings import Fault, SettingError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class LineError(InputError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"line {line:,}: {message}")


@contextmanager
def naming(source: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def fault_in(source: object, error: InputError) -> Fault:
    """Like `naming`, but it keeps the key of the setting that would put it right."""
    key, message = error.fault if isinstance(error, SettingError) else ("", str(error))
    return Fault(key, f"{source}: {message}")


def read_text(path: Path) -> str:
    decoded = from_bytes(_read_bytes(path), cp_isolation=ENCODINGS, threshold=100).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("is not plain text; save it as UTF-8 text or CSV")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def stem_of(path: Path) -> str:
    return Path(path.stem).stem if _is_gzipped(path) else path.stem


def suffix_of(path: Path) -> str:
    return (Path(path.stem) if _is_gzipped(path) else path).suffix.lower()


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _read_bytes(path: Path) -> bytes:
    try:
        with gzip.open(path) if _is_gzipped(path) else path.open("rb") as stream:
            data = stream.read(limits.INPUT_FILE_BYTES + 1)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limits.INPUT_FILE_BYTES:
        raise InputError(f"is over the limit of {limits.INPUT_FILE_BYTES >> 20} MB")
    return data
