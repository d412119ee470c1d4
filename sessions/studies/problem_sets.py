"""Expands a study's `problems`: names, files, folders of files and named suites."""

from collections.abc import Iterator
from os.path import expanduser
from pathlib import Path
from typing import Any

from gpengine import limits
from gpengine.errors import InputError
from sessions.readers.text import stem_of, suffix_of

SUITES = {
    "nguyen": [f"nguyen-{number}" for number in range(1, 13)],
    "mcdermott": ["keijzer-6", "korns-12", "nguyen-7", "pagie-1", "vladislavleva-4"],
    "parity": [f"even-{inputs}-parity" for inputs in range(3, 8)],
    "circuits": ["even-4-parity", "majority-5", "multiplexer-6", "full-adder-1", "multiplier-2"],
}
PROBLEM_SUFFIXES = (".csv", ".tsv", ".pla", ".plu", ".trl")  # Of the files that a folder gives.


def is_a_set(name: str, folder: Path) -> bool:
    """Whether the name stands for several problems."""
    return name.lower() in SUITES or (bool(name) and _path(name, folder).is_dir())


def is_file_name(name: str) -> bool:
    return "." in name or "/" in name


def expand_problems(entries: Any, folder: Path) -> dict[str, dict[str, Any]]:
    """A `problem` table for each problem, by a short label."""
    entries = entries if isinstance(entries, list) else [entries]
    problems: dict[str, dict[str, Any]] = {}
    for entry in entries:
        for problem in _problems_in(entry, folder):
            if (label := _label(problem)) in problems:
                raise InputError(f'has two problems called "{label}"')
            problems[label] = problem
            limits.check_so_far(len(problems), limits.EXPERIMENTS, "problems")
    if not problems:
        raise InputError("must list at least one problem")
    return problems


def _problems_in(entry: Any, folder: Path) -> Iterator[dict[str, Any]]:
    if isinstance(entry, dict) and isinstance(entry.get("file", entry.get("name")), str):
        yield entry
    elif not isinstance(entry, str):
        raise InputError("must list names, files, folders, or tables with a name or a file")
    elif entry.lower() in SUITES:
        yield from ({"name": name} for name in SUITES[entry.lower()])
    elif is_a_set(entry, folder):
        yield from ({"file": str(Path(entry, name))} for name in _files_in(entry, folder))
    else:
        yield {"file" if is_file_name(entry) else "name": entry}


def _files_in(entry: str, folder: Path) -> list[str]:
    try:
        files = [file for file in _path(entry, folder).iterdir() if file.is_file()]
    except OSError as error:
        raise InputError(f"{entry} cannot be read: {error.strerror}") from None
    # Editors and spreadsheets leave hidden and lock files beside the real ones.
    visible = (file for file in files if not file.name.startswith((".", "~$")))
    if not (names := sorted(file.name for file in visible if suffix_of(file) in PROBLEM_SUFFIXES)):
        raise InputError(f"{entry} has no file that ends in {', '.join(PROBLEM_SUFFIXES)}")
    return names


def _path(name: str, folder: Path) -> Path:
    return folder / expanduser(name)  # noqa: PTH111


def _label(problem: dict[str, Any]) -> str:
    if "file" in problem:
        return stem_of(Path(problem["file"]))
    return problem["name"].strip().partition("@")[0]
