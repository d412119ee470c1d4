"""Reads study files: TOML that lists experiments, with shared defaults and parameter sweeps."""

import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from gpengine import limits
from gpengine.errors import InputError, suggestion
from gpengine.schema.settings import SettingError, Settings
from gpengine.settings.common import DEFAULT_SEED, Seed
from gpengine.settings.experiment import Experiment
from sessions.readers.problems.problem_file import with_data
from sessions.readers.text import prefix_errors
from sessions.readers.toml import read_toml
from sessions.studies.built_in import BUILT_IN
from sessions.studies.sweep import Member, Sweep, paired_baseline
from sessions.studies.versions import check_data_version, split_data_version, with_plugin_versions


@dataclass(frozen=True)
class Study:
    """A study file's experiments, with its sweeps expanded, and the seed that theirs come from."""

    experiments: tuple[Experiment, ...]
    seed: int


class _StudyFile(Settings):
    seed: Seed = DEFAULT_SEED
    problems: Any = None  # For every experiment.
    defaults: dict[str, Any] = {}  # noqa: RUF012  Pydantic copies it.
    experiment: tuple[dict[str, Any], ...] = ()


def load_study(source: str | PathLike[str]) -> Study:
    """Read a study file, or the built-in study of that name."""
    path = Path(source)
    if not path.is_file():
        path = BUILT_IN.get(str(source), path)
    with prefix_errors(source):
        if not os.path.lexists(path):
            raise InputError(f"no such file; the built-in studies are {', '.join(BUILT_IN)}")
        return _build_study(read_toml(path), path.parent)


def _build_study(document: dict[str, Any], folder: Path) -> Study:
    if misplaced := next((key for key in document if key in Experiment.model_fields), None):
        raise InputError(f'"{misplaced}" belongs under [defaults] or [[experiment]]')
    if isinstance(document.get("experiment"), dict):
        raise InputError("write [[experiment]], with double brackets")
    file = _StudyFile.checked(document)
    if not file.experiment:
        raise InputError("has no [[experiment]]")
    limits.check(len(file.experiment), limits.EXPERIMENTS, "experiments")
    _check_keys(file.defaults, "[defaults]")
    sweeps = _sweeps_in(file, folder)
    members = [member for sweep in sweeps.values() for member in sweep.members]
    return Study(tuple(_build_experiment(member, sweeps, folder) for member in members), file.seed)


def _sweeps_in(file: _StudyFile, folder: Path) -> dict[str, Sweep]:
    """Each entry by its name. Their size is checked before any member is made."""
    sweeps: dict[str, Sweep] = {}
    experiments = values = 0
    shared = file.defaults if file.problems is None else {"problems": file.problems} | file.defaults
    for position, table in enumerate(file.experiment, start=1):
        name = (file.defaults | table).get("name")
        _check_keys(table, f'experiment "{name}"' if name else f"experiment {position}")
        if not isinstance(name, str):
            raise InputError(f"experiment {position}: name: must be given, as text in quotes")
        if name in sweeps:
            raise InputError(f'experiment "{name}": name: is used twice')
        sweep = sweeps[name] = Sweep(shared | table, folder)
        experiments, values = experiments + sweep.count, values + sweep.total_values
        limits.check_so_far(experiments, limits.EXPERIMENTS, "experiments")
        limits.check_so_far(values, limits.STUDY_VALUES, "values, with defaults and sweeps")
    return sweeps


def _check_keys(table: dict[str, Any], where: str) -> None:
    known = [*Experiment.model_fields, "sweep", "problems"]
    for key in table:
        if key == "seed":
            raise InputError(f'{where}: "seed" belongs at the top of the file')
        if key not in known:
            raise InputError(f'{where}: unknown key "{key}"{suggestion(key, known)}')


def _build_experiment(member: Member, sweeps: dict[str, Sweep], folder: Path) -> Experiment:
    try:
        settings = member.settings | {"baseline": paired_baseline(member, sweeps)}
        problem, version = split_data_version(settings.get("problem"))
        if problem is not None:
            settings["problem"] = with_data(problem, folder)
        settings["plugins"] = with_plugin_versions(settings.get("plugins"))
        experiment = Experiment.checked(settings)
        if version is not None:
            check_data_version(experiment, version)
        return experiment
    except SettingError as error:
        raise InputError(f'experiment "{member.name}": {error}') from None
