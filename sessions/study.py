"""Study files: TOML that lists experiments, with shared defaults and sweeps."""

import os
import tomllib
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from gpengine import limits
from gpengine.errors import InputError, suggestion
from gpengine.experiment import DEFAULT_SEED, Experiment, Seed
from gpengine.settings import SettingError, Settings
from sessions.built_in_studies import BUILT_IN
from sessions.reading.problems import with_data
from sessions.reading.text import naming, read_text
from sessions.sweep import Member, Sweep, paired_baseline


@dataclass(frozen=True)
class Study:
    experiments: tuple[Experiment, ...]
    seed: int


class _StudyFile(Settings):
    seed: Seed = DEFAULT_SEED
    defaults: dict[str, Any] = {}  # noqa: RUF012  Pydantic copies it.
    experiment: tuple[dict[str, Any], ...] = ()


def load_study(source: str | PathLike[str]) -> Study:
    """Read a study file, or the built-in study of that name."""
    path = Path(source)
    if not path.is_file():
        path = BUILT_IN.get(str(source), path)
    with naming(source):
        return _build_study(_read_toml(path), path.parent)


def _read_toml(path: Path) -> dict[str, Any]:
    if not os.path.lexists(path):
        raise InputError(f"no such file; the built-in studies are {', '.join(BUILT_IN)}")
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"is not valid TOML: {error}") from None


def _build_study(document: dict[str, Any], folder: Path) -> Study:
    if misplaced := next((key for key in document if key in Experiment.model_fields), None):
        raise InputError(f'"{misplaced}" belongs under [defaults] or [[experiment]]')
    if isinstance(document.get("experiment"), dict):
        raise InputError("write [[experiment]], with double brackets")
    file = _StudyFile.checked(document)
    if not file.experiment:
        raise InputError("has no [[experiment]]")
    _check_keys(file.defaults, "[defaults]")

    sweeps: dict[str, Sweep] = {}
    for position, table in enumerate(file.experiment, start=1):
        name = (file.defaults | table).get("name")
        _check_keys(table, f'experiment "{name}"' if name else f"experiment {position}")
        if not isinstance(name, str):
            raise InputError(f"experiment {position}: name: must be given, as text in quotes")
        if name in sweeps:
            raise InputError(f'experiment "{name}": name: is used twice')
        sweeps[name] = Sweep(file.defaults | table)
    if (count := sum(sweep.count for sweep in sweeps.values())) > limits.EXPERIMENTS:
        raise InputError(f"has {count:,} experiments; the limit is {limits.EXPERIMENTS:,}")
    members = [member for sweep in sweeps.values() for member in sweep.members]
    return Study(tuple(_build_experiment(member, sweeps, folder) for member in members), file.seed)


def _check_keys(table: dict[str, Any], where: str) -> None:
    known = [*Experiment.model_fields, "sweep"]
    for key in table:
        if key == "seed":
            raise InputError(f'{where}: "seed" belongs at the top of the file')
        if key not in known:
            raise InputError(f'{where}: unknown key "{key}"{suggestion(key, known)}')


def _build_experiment(member: Member, sweeps: dict[str, Sweep], folder: Path) -> Experiment:
    try:
        settings = member.settings | {"baseline": paired_baseline(member, sweeps)}
        if "problem" in settings:
            settings["problem"] = with_data(settings["problem"], folder)
        return Experiment.checked(settings)
    except SettingError as error:
        raise InputError(f'experiment "{member.name}": {error}') from None
