"""Runs a user's plug-in file, and registers the plug-ins that it declares."""

import re
from contextlib import suppress
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any, get_type_hints

from gpengine.errors import InputError
from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES, Declaration, Kind
from gpengine.plugins.endless_loops import limiting_turns
from gpengine.plugins.faults import Line, PluginError, error_line, plugin_error_at
from gpengine.plugins.importing import PluginPackage
from gpengine.plugins.sources import MAIN, join_files, path_in, split_files
from gpengine.plugins.user_modules import UserModules
from gpengine.problems.boolean.definition import TRUTH_TABLES
from gpengine.problems.built_in import find_problem
from gpengine.problems.regression.definition import OPERATIONS
from gpengine.search.selection.base import Selection

_BUILT_IN_NAMES = {
    *Selection.implementations(),
    *(function.name for function in (*TRUTH_TABLES, *OPERATIONS)),
    "none",
    "constant",
}
_MODULES: dict[str, ModuleType] = {}  # By their source, with its modules.


def load_file(path: Path, text: str) -> list[Declaration]:
    """Load a plug-in's file, together with the user's modules that it imports, as they are now."""
    if len(split_files(text)) > 1:  # It was exported, and has its modules in it.
        return load_source(path.name, text)
    # Only running it tells which modules those are, since it may change `sys.path`.
    return load_source(path.name, _run(path.name, text, UserModules(path)))


def load_source(file: str, source: str) -> list[Declaration]:
    """Load a version from its whole source. From now on, the names of its plug-ins mean these."""
    if source not in _MODULES:
        _run(file, source, disk=None)
    records = [value for value in vars(_MODULES[source]).values() if _is_plugin_class(value)]
    declared = {_declaration(record, file, source): record for record in records}
    names = [declaration.name for declaration in declared]
    if not names or len(set(names)) < len(records):
        raise PluginError(f"{file} must declare at least one plug-in, and each under its own name")
    LOADED_CLASSES.update(declared)
    LATEST_VERSIONS.update({declaration.name: declaration for declaration in declared})
    return list(declared)


def _run(file: str, source: str, disk: UserModules | None) -> str:
    """Run a source, and return it with any modules that it took from disk."""
    package = PluginPackage(source)
    try:
        with limiting_turns():
            module = package.run(disk)
    except (Exception, SystemExit) as error:
        package.discard()
        line = error_line(error, package.name) or Line(MAIN, 1)
        raise plugin_error_at(file, package.files, line, error) from None
    if package.files == split_files(source):
        _MODULES[source] = module
        return source
    package.discard()  # It ran under the name of a version that lacks them.
    return join_files(package.files)


def declare(record: Any, kind: Kind, name: str, method: str) -> None:
    """Validate a plug-in's class, and store its description in the attribute `declared`."""
    if not (isinstance(record, type) and hasattr(record, "_field_defaults")):
        raise TypeError("a plug-in is a class made from NamedTuple")
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name)):
        raise ValueError("a name is lower-case letters, digits and single hyphens")
    if name in _BUILT_IN_NAMES or _is_built_in_problem(name):
        raise ValueError(f'"{name}" is built in; choose another name')
    if method not in vars(record):
        raise TypeError(f"this plug-in needs a method called {method}")
    function = vars(record)[method]
    if kind is not Kind.PROBLEM and "random" in function.__code__.co_names:
        raise TypeError("use the `random` that the method is given, or its runs will not repeat")
    record.declared = {  # type: ignore[attr-defined]
        "kind": kind,
        "name": name,
        "arity": len(signature(function).parameters) - 1,
        "defaults": _defaults(record),
        "line": function.__code__.co_firstlineno,
        "module": path_in(function.__code__.co_filename),
    }


def _defaults(record: Any) -> dict[str, Any]:
    """The default of each setting. A field whose default is None is working space instead."""
    defaults, hints = record._field_defaults, get_type_hints(record)
    for key in record._fields:
        is_number = hints[key] in (bool, int, float)
        if key not in defaults or key == "version" or (defaults[key] is None) == is_number:
            raise TypeError(f"{key} must be an int, float or bool with a default, or else None")
        if is_number and hints[key](defaults[key]) != defaults[key]:
            raise TypeError(f"the default of {key} is not of type {hints[key].__name__}")
    return {key: hints[key](value) for key, value in defaults.items() if value is not None}


def _is_plugin_class(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and "declared" in vars(value)


def _is_built_in_problem(name: str) -> bool:
    with suppress(InputError):
        return bool(find_problem(name))
    return False


def _declaration(record: Any, file: str, source: str) -> Declaration:
    facts = record.declared | {"case_errors": ".case_errors" in source}
    origin = {"file": file, "help": " ".join(record.__doc__.split())}
    origin |= {key: facts.pop(key) for key in ("module", "line")}
    return Declaration(facts, source.encode(), origin)
