"""Reads a problem from a file, choosing the reader by the file's suffix and contents."""

from functools import lru_cache
from os.path import expanduser
from pathlib import Path
from typing import Any, Literal
from weakref import WeakValueDictionary

from pydantic import field_validator

from gpengine import InputError, limits
from gpengine.problems.dataset import Dataset
from gpengine.schema.presentation import Presentation, Section, setting
from gpengine.schema.settings import SettingError, Settings
from gpengine.settings.experiment import Experiment
from sessions.readers.problems.pla import looks_like_pla, read_pla, read_plu
from sessions.readers.problems.points import read_points
from sessions.readers.problems.tables import (
    holds_truths,
    read_truths,
    regression_target,
)
from sessions.readers.problems.trail import looks_like_trail, read_trail
from sessions.readers.sheet import Sheet
from sessions.readers.text import fault_in, prefix_errors, read_text, stem_of, suffix_of

REGRESSION_KEYS = ("categorical", "test_file")


def _has_data(experiment: Experiment) -> bool:
    return experiment.problem.data is not None


def _has_rows(experiment: Experiment) -> bool:
    return experiment.problem.definition.has_rows


class ProblemFile(Settings):
    """The settings that name a problem's file, and say how to read it."""

    file: str
    target: tuple[str, ...] = setting(
        (),
        "A table's target column, or its several Boolean outputs. By default it is the one called "
        "target, or else a last one called y, z or output.",
        Presentation(Section.TABLE, when_empty="target or y", is_list=True, applies=_has_data),
    )
    ignore: tuple[str, ...] = setting(
        (),
        "Columns of a table to leave out.",
        Presentation(Section.TABLE, when_empty="none", is_list=True, applies=_has_data),
    )
    categorical: tuple[str, ...] = setting(
        (),
        "Columns of a regression table whose values are categories, such as numbered sites. "
        "Columns of words are taken as categorical anyway.",
        Presentation(Section.TABLE, when_empty="those of words", is_list=True, applies=_has_rows),
    )
    test_file: str | None = setting(
        None,
        "A regression table with the same columns, as the test set of every run.",
        Presentation(Section.TABLE, applies=_has_rows),
    )
    kind: Literal["boolean", "regression"] | None = setting(
        None,
        "boolean or regression. A table of only 0 and 1 is taken to be boolean.",
        Presentation(
            Section.TABLE,
            when_empty="as it looks",
            choices=lambda: ("boolean", "regression"),
            applies=_has_data,
        ),
    )

    @field_validator("target", "ignore", "categorical", mode="before")
    @classmethod
    def _one_or_several(cls, names: Any) -> Any:
        return [names] if isinstance(names, str) else names


# A sweep over many files would outrun the cache of `_read`, and give each member its own copy.
_IN_USE = WeakValueDictionary[object, Dataset]()


def with_data(problem: Any, folder: Path = Path()) -> Any:
    """Return a `problem` setting with the file that it names, if any, replaced by its data."""
    if not (isinstance(problem, dict) and "file" in problem):
        return problem
    if "name" in problem:
        raise SettingError("problem", "takes a name or a file, not both")
    file_settings = {
        key: value for key, value in problem.items() if key in ProblemFile.model_fields
    }
    try:
        options = ProblemFile.checked(file_settings)
        # `Path.expanduser` would raise an error for an unknown user.
        names = [options.file, *filter(None, [options.test_file])]
        paths = tuple(folder / expanduser(name) for name in names)  # noqa: PTH111
        data = _read(paths, options, tuple(map(_state_of, paths)))
    except InputError as error:
        key, message = fault_in(file_settings["file"], error)
        raise SettingError(f"problem.{key}".rstrip("."), message) from None
    return {key: problem[key] for key in problem if key not in file_settings} | data.as_problem(
        stem_of(paths[0])
    )


def read_problem(file: str | Path, **settings: Any) -> dict[str, Any]:
    """Read a problem's file, and return the value to give as an experiment's `problem`."""
    return with_data({"file": str(file)} | settings)


def _state_of(path: Path) -> object:
    try:
        status = path.stat()
    except OSError, ValueError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


@lru_cache(maxsize=4)
def _read(paths: tuple[Path, ...], options: ProblemFile, states: object) -> Dataset:
    """Read the file and any test file. Their states are part of the cache's key."""
    data = _IN_USE.get((paths, options, states))
    if data is None:
        origin = options.model_dump(mode="json", exclude_defaults=True)
        origin |= zip(("file", "test_file"), (path.name for path in paths), strict=False)
        data = _IN_USE[paths, options, states] = _parse(options, *paths).read_from(origin)
    return data


def _parse(options: ProblemFile, path: Path, test_path: Path | None = None) -> Dataset:
    text, suffix = read_text(path), suffix_of(path)
    if suffix == ".plu":
        read = read_plu
    elif suffix == ".pla" or looks_like_pla(text):
        read = read_pla
    elif suffix in (".trl", ".trail") or looks_like_trail(text):
        read = read_trail
    else:
        return _read_sheet(Sheet(text, most_rows=2**limits.BOOLEAN_INPUTS), options, test_path)
    if key := options.first_changed("target", "ignore", "kind", *REGRESSION_KEYS):
        raise InputError(f"is not a CSV or TSV table, so {key} does not apply")
    return read(text)


def _read_sheet(sheet: Sheet, options: ProblemFile, test_path: Path | None) -> Dataset:
    ignored = set(map(sheet.find, options.ignore))
    columns = [column for column in range(len(sheet.columns)) if column not in ignored]
    targets = list(dict.fromkeys(map(sheet.find, options.target)))
    if len(columns) < 2 or ignored.intersection(targets):
        raise InputError("needs a column for the target, and at least one more")
    regression_key = options.first_changed(*REGRESSION_KEYS)
    if options.kind == "boolean" and regression_key:
        raise SettingError(regression_key, "is only for regression")
    may_be_boolean = not (options.kind or regression_key)
    if options.kind == "boolean" or (may_be_boolean and holds_truths(sheet, columns)):
        return read_truths(sheet, columns, targets)
    target, tests = regression_target(sheet, columns, targets), None
    categorical = set(map(sheet.find, options.categorical))
    if target in categorical:
        raise SettingError("categorical", "the target of a regression must be a number")
    if test_path:
        with prefix_errors(f"its test file {options.test_file}"):
            tests = f"its test file {options.test_file}", Sheet(read_text(test_path))
    return read_points(sheet, columns, target, categorical, tests)
