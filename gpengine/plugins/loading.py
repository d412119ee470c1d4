"""Running a plug-in's source, and noting the pieces that it declares."""

import re
import sys
from contextlib import suppress
from inspect import signature
from types import ModuleType
from typing import Any, get_type_hints

from gpengine.errors import InputError
from gpengine.methods import Selection
from gpengine.plugins.declaration import LATEST, RECORDS, Declaration, Kind
from gpengine.plugins.faults import PluginError, fault_at, line_of, module_name
from gpengine.problems import find_problem
from gpengine.problems.boolean import TRUTH_TABLES
from gpengine.problems.regression import OPERATIONS

_TAKEN = {*Selection, *(each.name for each in (*TRUTH_TABLES, *OPERATIONS)), "none", "constant"}


def load_source(file: str, source: str) -> list[Declaration]:
    """From now on, the names of its pieces mean these versions."""
    if (name := module_name(source)) not in sys.modules:
        sys.modules[name] = module = ModuleType(name)
        try:
            exec(compile(source, name, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise fault_at(file, source, line_of(error, source) or 1, error) from None
    records = [each for each in vars(sys.modules[name]).values() if _is_piece(each)]
    declared = {_declaration(each, file, source): each for each in records}
    names = [each.name for each in declared]
    if not names or len(set(names)) < len(records):
        raise PluginError(f"{file} must declare at least one piece, and each under its own name")
    RECORDS.update(declared)
    LATEST.update({each.name: each for each in declared})
    return list(declared)


def declare(record: Any, kind: Kind, name: str, method: str) -> None:
    """Check a class, and mark it as a piece."""
    if not (isinstance(record, type) and hasattr(record, "_field_defaults")):
        raise TypeError("a piece is a class made from NamedTuple")
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name)):
        raise ValueError("a name is lower-case letters, digits and single hyphens")
    if name in _TAKEN or _is_a_problem(name):
        raise ValueError(f'"{name}" is built in; choose another name')
    if method not in vars(record):
        raise TypeError(f"this piece needs a method called {method}")
    function = vars(record)[method]
    if kind is not Kind.PROBLEM and "random" in function.__code__.co_names:
        raise TypeError("use the `random` that the method is given, or its runs will not repeat")
    record.declared = {  # type: ignore[attr-defined]
        "kind": kind,
        "name": name,
        "arity": len(signature(function).parameters) - 1,
        "defaults": _defaults(record),
        "line": function.__code__.co_firstlineno,
    }


def _defaults(record: Any) -> dict[str, Any]:
    """A field whose default is None is working space, not a setting."""
    defaults, hints = record._field_defaults, get_type_hints(record)
    for key in record._fields:
        is_number = hints[key] in (bool, int, float)
        if key not in defaults or key == "version" or (defaults[key] is None) == is_number:
            raise TypeError(f"{key} must be an int, float or bool with a default, or else None")
        if is_number and hints[key](defaults[key]) != defaults[key]:
            raise TypeError(f"the default of {key} is not of type {hints[key].__name__}")
    return {key: hints[key](value) for key, value in defaults.items() if value is not None}


def _is_piece(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and "declared" in vars(value)


def _is_a_problem(name: str) -> bool:
    with suppress(InputError):
        return bool(find_problem(name))
    return False


def _declaration(record: Any, file: str, source: str) -> Declaration:
    facts = record.declared | {"case_errors": ".case_errors" in source}
    origin = {"file": file, "line": facts.pop("line"), "help": " ".join(record.__doc__.split())}
    return Declaration(facts, source.encode(), origin)
