"""Putting a plug-in's failure into one sentence that points at its own line."""

import hashlib
import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name

from gpengine.errors import InputError, suggestion
from gpengine.plugins.declaration import Piece

_ALLOCATES = "compiled code cannot make arrays or lists; make them in an `allocate` method"


class PluginError(InputError):
    pass


class MisuseError(Exception):
    """The engine refuses what a piece has done. The arguments are its kind, and the fault."""


def module_name(source: str) -> str:
    """It is the file name in tracebacks too. Each version has its own."""
    return f"gptui_plugin_{hashlib.sha256(source.encode()).hexdigest()[:16]}"


@contextmanager
def blaming(pieces: Sequence[Piece]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        for declaration, _ in pieces:
            file, source = declaration.origin["file"], declaration.source
            if line := line_of(error, source):
                raise fault_at(file, source, line, error) from None
        kind = error.args[0] if isinstance(error, MisuseError) else None
        suspects = [each for each, _ in pieces if kind in (None, each.kind)]
        if not suspects or isinstance(error, InputError | MemoryError):
            raise
        file, line = suspects[0].origin["file"], suspects[0].origin["line"]
        raise fault_at(file, suspects[0].source, line, error) from None


def line_of(error: BaseException, source: str) -> int | None:
    """The innermost line of this source that Python's traceback, or numba's message, names."""
    name = module_name(source)
    if isinstance(error, SyntaxError) and error.filename == name:
        return error.lineno
    if match := re.search(rf'{name}(?:", line | \()(\d+)', str(error)):
        return int(match[1])
    frames = traceback.extract_tb(error.__traceback__)
    return next((each.lineno for each in reversed(frames) if each.filename.endswith(name)), None)


def fault_at(file: str, source: str, line: int, error: BaseException) -> PluginError:
    code = "".join(source.split("\n")[line - 1 : line]).strip()
    return PluginError(f"{file}, line {line}: {_reason(error)}, in `{code}`")


def _reason(error: BaseException) -> str:
    if isinstance(error, MisuseError):
        return error.args[1]
    if not type(error).__module__.startswith("numba"):
        return f"{type(error).__name__}: {getattr(error, 'msg', error)}".removesuffix(": ")
    if "NRT" in (text := re.sub(r"\x1b\[[\d;]*m", "", str(error))):
        return _ALLOCATES
    own_part = re.split(r'File "\S*gptui_plugin_', text)[0]
    steps = re.split(r"Failed in nopython mode pipeline.*\n", own_part)
    first_line = steps[-1].strip().partition("\n")[0]
    if unknown := re.match(r"Unknown attribute '(\w+)' of type (gpengine[\w.]+)", first_line):
        hint = suggestion(unknown[1], (it for it in dir(resolve_name(unknown[2])) if it[0] != "_"))
        return f"cannot be compiled: there is no '{unknown[1]}'{hint.removesuffix('?')}"
    return "cannot be compiled: " + re.sub(
        r"( of type|\(<).*| found for signature:", "", first_line
    )
