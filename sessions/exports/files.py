"""Saves exports. A file appears whole or not at all, and replaces another only on request."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import TextIO

from gpengine import InputError
from sessions.formats import Format
from sessions.formats.document import Document
from sessions.plots.model import Plot
from sessions.storage.database import is_session
lazy from sessions.plots.image.render import as_image

DOCUMENT_SUFFIXES = {
    ".tex": Format.LATEX,
    ".md": Format.MARKDOWN,
    ".csv": Format.CSV,
    ".json": Format.JSON,
    ".txt": Format.TABLE,
}
PLOT_SUFFIXES = (".pdf", ".svg", ".png")


def check_suffix(path: Path, suffixes: Iterable[str]) -> str:
    """Return the path's suffix in lower case, or refuse it if it is not one of these."""
    if (suffix := path.suffix.lower()) not in suffixes:
        raise InputError(f"the name must end in one of {' '.join(suffixes)}, to choose the format")
    return suffix


def save_document(document: Document, path: Path, replace: bool) -> None:
    text = DOCUMENT_SUFFIXES[check_suffix(path, DOCUMENT_SUFFIXES)].write(document)
    save_text(lambda stream: stream.write(text), path, replace)


def save_plot(plot: Plot, path: Path, replace: bool) -> None:
    image = as_image(plot, check_suffix(path, PLOT_SUFFIXES)[1:])
    with _atomic_write(path, replace) as draft:
        draft.write_bytes(image)


def save_text(write: Callable[[TextIO], object], path: Path, replace: bool) -> None:
    """Save whatever `write` writes to the stream that it is given."""
    # Without a byte-order mark, spreadsheets misread every letter beyond ASCII.
    encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
    with _atomic_write(path, replace) as draft, draft.open("w", encoding=encoding) as stream:
        write(stream)


def save_folder(files: Iterable[tuple[str, str]], path: Path) -> None:
    """Make a new folder from (relative path, text) pairs."""
    if path.exists():
        raise InputError(f"{path} already exists; name a new folder")
    with _atomic_write(path, replace=False) as draft:
        draft.mkdir()
        for name, text in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(text, encoding="utf-8")


@contextmanager
def _atomic_write(path: Path, replace: bool) -> Iterator[Path]:
    """Yield a temporary path to write to, and then move it to `path`."""
    target = path.resolve()
    draft = target.parent / f".gptui-{token_hex(8)}"
    try:
        yield draft
        if target.exists() and (not target.is_file() or is_session(target)):
            raise InputError(f"{path} is a session, a folder or a device; choose another name")
        if target.exists() and not replace:
            raise InputError(f"{path} already exists")
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()
