"""Resolves the plug-in names in an experiment's settings, and serialises the plug-ins again."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, get_type_hints

from pydantic import ConfigDict, SerializationInfo, TypeAdapter, ValidationError

from gpengine.attachment import Attachment
from gpengine.errors import InputError, suggestion
from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES, Declaration, Kind, Plugin
from gpengine.plugins.faults import reporting_plugin_errors
from gpengine.problems.dataset import Dataset
from gpengine.schema.settings import NUMBER, SettingError, faults

VERSION = "version"
ROLES = (Kind.FITNESS, Kind.SELECTION, Kind.VARIATION, Kind.STAGING)  # Each is also a setting.


def with_plugins(
    given: dict[str, Any], attachments: Mapping[str, Attachment] | None
) -> dict[str, Any]:
    """Replace the plug-in names and tables in raw settings with validated `Plugin`s.

    A name means the latest version that was loaded, unless the settings give its version.
    """
    tables = given.get("plugins") or {}
    if not isinstance(tables, dict) or not all(
        isinstance(table, dict) for table in tables.values()
    ):
        raise SettingError("plugins", "must be a table, such as { my-operator = { size = 3 } }")
    tables = {name: {} for name in _names_in(given) if name in LATEST_VERSIONS} | tables
    plugins = {name: _plugin(name, tables[name], attachments) for name in sorted(tables)}
    given = given | {"plugins": tuple(plugins.values())}
    problem = _as_table(given.get("problem"))
    plugin = plugins.get(str(problem.get("name")))
    if plugin and plugin.declaration.kind is Kind.PROBLEM:
        given["problem"] = problem | _define_dataset(plugin).as_problem(plugin.declaration.name)
    if given.get("staging") and not given.get("stages"):
        given["stages"] = [{"pick": "automatic"}]
    return given


def as_tables(plugins: tuple[Plugin, ...], info: SerializationInfo) -> dict[str, Any]:
    """Serialise plug-ins as a table of settings, with the version, under each name."""
    return {
        declaration.name: dict(settings)
        | {VERSION: declaration.digest if info.mode_is_json() else declaration}
        for declaration, settings in plugins
    }


def _as_table(problem: Any) -> dict[str, Any]:
    return problem if isinstance(problem, dict) else {"name": problem}


def _names_in(given: dict[str, Any]) -> Iterator[str]:
    """Yield every name in raw settings that could be a plug-in's."""
    functions = given.get("functions")
    yield from map(str, functions if isinstance(functions, list | tuple) else ())
    yield from (str(given.get(role)) for role in ROLES)
    yield str(_as_table(given.get("problem")).get("name"))


def _plugin(
    name: str, table: dict[str, Any], attachments: Mapping[str, Attachment] | None
) -> Plugin:
    if VERSION not in table and name not in LATEST_VERSIONS:
        raise SettingError(f"plugins.{name}", "is not loaded; name its file with --plugin")
    declaration = Declaration.find(table.get(VERSION, LATEST_VERSIONS.get(name)), attachments)
    settings = dict(declaration.defaults)
    for key in table.keys() - {VERSION}:
        if key not in settings:
            raise SettingError(f"plugins.{name}", f'unknown key "{key}"{suggestion(key, settings)}')
        try:
            validator = _validator(declaration, key, LOADED_CLASSES.get(declaration))
            settings[key] = validator.validate_python(table[key])
        except ValidationError as error:
            raise SettingError(f"plugins.{name}.{key}", faults(error)[0].message) from None
    return Plugin(declaration, tuple(settings.items()))


@cache
def _validator(declaration: Declaration, key: str, record: Any) -> TypeAdapter[Any]:
    """A validator for one setting of a plug-in.

    Its limits are in the plug-in's code. If that is not loaded, only the type is checked: the
    limits were checked when it was.
    """
    hint: Any = type(declaration.defaults[key])
    checks = () if hint is bool else (NUMBER,)
    if record is not None:
        hint = get_type_hints(record, include_extras=True)[key]
    hint = Annotated[hint, *checks] if checks else hint
    return TypeAdapter(hint, config=ConfigDict(allow_inf_nan=False))


@cache
def _define_dataset(plugin: Plugin) -> Dataset:
    """Call a problem plug-in's `define`, once for each version and its settings."""
    try:
        with reporting_plugin_errors([plugin]):
            data = plugin.record().define()
            if not isinstance(data, Dataset):
                raise TypeError("define must return a Dataset")
            return data
    except InputError as error:
        raise SettingError("problem", str(error)) from None
