"""Turns an exception in a plug-in into a one-sentence error that quotes the plug-in's line."""

import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import NamedTuple

from gpengine.compiler.checks import RECURSES
from gpengine.errors import InputError, MisuseError, suggestion
from gpengine.plugins.declaration import Plugin
from gpengine.plugins.endless_loops import limiting_turns
from gpengine.plugins.sources import MAIN, PATH_PATTERN, PREFIX, module_name, split_files

_ALLOCATES = "compiled code cannot make arrays or lists; make them in an `allocate` method"


class PluginError(InputError):
    """A plug-in failed to load, compile or run."""

    pass


class Line(NamedTuple):
    """A line in one of a plug-in's files."""

    path: str  # Of one of a plug-in's files.
    number: int


@contextmanager
def reporting_plugin_errors(plugins: Sequence[Plugin]) -> Iterator[None]:
    """Run code that may call these plug-ins, and turn its failure into a PluginError."""
    try:
        with limiting_turns():
            yield
    except (Exception, SystemExit) as error:
        for declaration, _ in plugins:
            file, source = declaration.origin["file"], declaration.source
            if line := error_line(error, module_name(source)):
                raise plugin_error_at(file, split_files(source), line, error) from None
        kind = error.args[0] if isinstance(error, MisuseError) else None
        suspects = [suspect for suspect, _ in plugins if kind in (None, suspect.kind)]
        if not suspects or isinstance(error, InputError | MemoryError):
            raise
        origin, files = suspects[0].origin, split_files(suspects[0].source)
        line = Line(origin.get("module", MAIN), origin["line"])
        raise plugin_error_at(origin["file"], files, line, error) from None


def error_line(error: BaseException, module: str) -> Line | None:
    """The innermost line of a plug-in's module that the traceback, or numba's message, names."""
    file = f"{module}/?({PATH_PATTERN}|)"
    if match := re.search(rf'{file}(?:", line | \()(\d+)', str(error)):
        return Line(match[1], int(match[2]))
    locations = [
        (frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        locations.append((error.filename or "", error.lineno))
    for name, number in reversed(locations):
        if number and (match := re.search(f"{file}$", name)):
            return Line(match[1], number)
    return None


def plugin_error_at(
    file: str, files: Mapping[str, str], line: Line, error: BaseException
) -> PluginError:
    """Make a PluginError that gives the file, the line, the reason and that line's code."""
    code = "".join(files[line.path].split("\n")[line.number - 1 : line.number]).strip()
    return PluginError(f"{line.path or file}, line {line.number}: {_reason(error)}, in `{code}`")


def _reason(error: BaseException) -> str:
    """The cause of an error in a few words, without numba's internal detail."""
    if isinstance(error, MisuseError):
        return error.args[1]
    if not type(error).__module__.startswith("numba"):
        message = re.sub(rf"{PREFIX}\w+\.", "", str(getattr(error, "msg", error)))
        return f"{type(error).__name__}: {message}".removesuffix(": ")
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))  # Without the terminal's colour codes.
    if "NRT" in text:
        return _ALLOCATES
    if RECURSES in text:
        return RECURSES
    own_part = re.split(rf'File "\S*{PREFIX}', text)[0]
    steps = re.split(r"Failed in nopython mode pipeline.*\n", own_part)
    first_line = steps[-1].strip().partition("\n")[0]
    if unknown := re.match(r"Unknown attribute '(\w+)' of type (gpengine[\w.]+)", first_line):
        attribute, class_name = unknown.groups()
        public_names = (name for name in dir(resolve_name(class_name)) if name[0] != "_")
        hint = suggestion(attribute, public_names)
        return f"cannot be compiled: there is no '{attribute}'{hint.removesuffix('?')}"
    summary = re.sub(r"( of type|\(<).*| found for signature:", "", first_line)
    return f"cannot be compiled: {summary}"
