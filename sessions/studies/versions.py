"""Checks the versions of data and plug-ins that a study file pins."""

from typing import Any

from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES, Declaration
from gpengine.plugins.resolving import VERSION
from gpengine.problems.problem import Problem
from gpengine.schema.settings import SettingError
from gpengine.settings.experiment import Experiment


def with_plugin_versions(tables: Any) -> Any:
    """The `plugins` setting, with the loaded plugin in place of each version that it names."""
    if not isinstance(tables, dict):
        return tables  # Validation says what is wrong.
    return tables | {
        name: table | {VERSION: _loaded(name, str(table[VERSION]))}
        for name, table in tables.items()
        if isinstance(table, dict) and VERSION in table
    }


def split_data_version(problem: Any) -> tuple[Any, str | None]:
    """The `problem` setting without its version, and the version if it has one."""
    if not (isinstance(problem, dict) and VERSION in problem):
        return problem, None
    return {key: problem[key] for key in problem if key != VERSION}, str(problem[VERSION])


def check_data_version(experiment: Experiment, version: str) -> None:
    """Refuse unless the problem's data is what the study was written for."""
    key, data = f"problem.{VERSION}", experiment.problem.data
    if data is None:
        raise SettingError(key, "only data from a file or a plug-in has a version")
    if data.version != version:
        raise SettingError(
            key,
            f"{_source_of(experiment.problem)} has changed: the study needs version {version}, and "
            f"it is now {data.version}. Put back the earlier data to repeat the runs, or remove "
            f"`{VERSION}` to run on the data as it is",
        )


def _source_of(problem: Problem) -> str:
    file = problem.data.origin.get("file") if problem.data else None
    return file or f'the data that "{problem.name.rpartition("@")[0]}" defines'


def _loaded(name: str, version: str) -> Declaration:
    for declaration in LOADED_CLASSES:
        if (declaration.name, declaration.version) == (name, version):
            return declaration
    if name not in LATEST_VERSIONS:
        raise SettingError(f"plugins.{name}", "is not loaded; name its file with --plugin")
    latest = LATEST_VERSIONS[name]
    raise SettingError(
        f"plugins.{name}.{VERSION}",
        f"{latest.origin['file']} has changed: the study needs version {version}, and it is "
        f"now {latest.version}. Name the earlier code with --plugin to repeat the runs "
        f"(`gptui export --plugin` writes it from the original session), or remove `{VERSION}` to "
        "run the code as it is",
    )
