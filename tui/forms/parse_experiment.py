"""Parses the texts of the experiment form into validated experiments."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from gpengine import Experiment, InputError, limits
from gpengine.problems.dataset import Dataset
from gpengine.schema.presentation import Presentation
from gpengine.schema.settings import Fault, SettingError
from gpengine.settings.common import tidy_name
from sessions.analysis.pooling import find_sweeps
from sessions.experiments.additions import RefusalError, check_additions
from sessions.experiments.differences import varying_values
from sessions.experiments.stored import Experiments
from sessions.readers.problems.problem_file import ProblemFile, with_data
from sessions.studies.problem_sets import is_a_set, is_file_name
from sessions.studies.sweep import Member, Sweep, paired_baseline
from tui.forms.experiment_fields import SETTING_FIELDS, StudySeed
from tui.forms.form import Texts, filled_fields
from tui.forms.parse_sweeps import check_sweep_size, parse_sweep_values, parse_swept_stages
from tui.forms.parse_text import list_items
from tui.forms.plugin_fields import KEY_SEPARATOR, plugin_fields

FILE_KEYS = ProblemFile.model_fields.keys() - {"file"}  # How to read a problem's file.
COLUMN_KEYS = ("target", "ignore", "categorical")
CASE_SENSITIVE_KEYS = ("problem", "test_file", *COLUMN_KEYS)

SAME_AS = "same as "  # With the name of a sweep, it stands for that sweep's problems.


class Submission(NamedTuple):
    """The answer of the experiment form: one experiment or a sweep's members, and the seed."""

    experiments: list[Experiment]
    seed: int


def read_submission(texts: Texts, existing: Experiments) -> Submission:
    """Parse the form, and check that its experiments can be added to the existing ones."""
    for key, text in texts.items():
        _check_length(key, text)
    seed = StudySeed.checked(filled_fields({"seed": texts["seed"]})).seed
    members = _members(_as_table(texts, existing))
    if any(tidy_name(member.name) in existing for member in members):
        raise SettingError("name", "is taken in this session")
    experiments = [_experiment_of(member, existing) for member in members]
    baseline = tidy_name(texts["baseline"])
    if baseline == tidy_name(texts["name"]):
        raise SettingError("baseline", "must be another experiment, or one member of the sweep")
    if baseline not in existing and (baseline_sweep := find_sweeps(existing).get(baseline)):
        baselines = [stored.settings for stored in baseline_sweep]
        experiments = [_with_matching_baseline(experiment, baselines) for experiment in experiments]
    former_names = {stored.seed: name for name, stored in existing.items()}
    for experiment in experiments:
        if renamed := former_names.get(experiment.seed(seed)):
            raise SettingError(
                "name", f'was the name of "{renamed}", so the runs would be the same'
            )
    try:
        return Submission(check_additions(existing, experiments, seed), seed)
    except RefusalError as refusal:
        raise SettingError(*refusal.fault) from None


def _experiment_of(member: Member, existing: Experiments) -> Experiment:
    baseline = paired_baseline(member, {})
    problem = _with_data(member.settings["problem"], existing)
    return Experiment.model_validate(member.settings | {"baseline": baseline, "problem": problem})


def _check_length(key: str, text: str) -> None:
    longest_number = max(map(len, re.findall(r"\d+", text)), default=0)
    try:
        limits.check(len(text), limits.TEXT_LENGTH, "characters")
        limits.check(longest_number, limits.NUMBER_LENGTH, "digits in a number")
    except InputError as error:
        raise SettingError(key, str(error)) from None


def _members(table: dict[str, Any]) -> list[Member]:
    check_sweep_size("name", table["sweep"].values())
    try:
        return Sweep(table).members
    except InputError as error:
        _, is_of_problems, cause = str(error).partition('": problems: ')
        raise SettingError(
            *(("problem", cause) if is_of_problems else ("name", str(error)))
        ) from None


def _as_table(texts: Texts, existing: Experiments) -> dict[str, Any]:
    """The texts as the table that a study file would have for this experiment or sweep."""
    phrase = "" if texts["stages"] == "none" else texts["stages"].lower()
    stages, swept_values = parse_swept_stages(phrase)
    table: dict[str, Any] = {"name": texts["name"], "baseline": texts["baseline"] or None}
    table |= {"stages": stages, "problem": {}}
    coupled: dict[str, list[Any]] = {}
    if problems := _problem_set(texts["problem"], existing):
        table["problems"], texts = problems, texts | {"problem": ""}
    for key, text in texts.items():
        field = SETTING_FIELDS.get(key)
        presentation = field.presentation if field else Presentation()
        is_default = text.lower() in ("", presentation.when_empty)
        if key in ("name", "baseline", "stages", "seed") or is_default:
            continue
        if key not in CASE_SENSITIVE_KEYS:
            text = text.lower()
        is_coupled = "&" in text and key not in CASE_SENSITIVE_KEYS
        parts = [part.strip() for part in text.split("&")]
        if not is_coupled:
            parts = parse_sweep_values(key, text, split_on_commas=not presentation.is_list)
        values = [_parse_value(key, presentation, part) for part in parts]
        path = field.path if field else key.split(KEY_SEPARATOR)
        parent = table
        for name in path[:-1]:
            parent = parent.setdefault(name, {})
        parent[path[-1]] = values[0]
        if len(values) > 1:
            (coupled if is_coupled else swept_values)[".".join(path)] = values
        if is_coupled and len({len(each) for each in coupled.values()}) > 1:
            raise SettingError(key, "lists joined by & advance together, so they need one length")
    if len(coupled) > 1:
        coupled = {",".join(coupled): list(map(list, zip(*coupled.values(), strict=True)))}
    return table | {"sweep": swept_values | coupled}


def _problem_set(text: str, existing: Experiments) -> list[Any]:
    """The entries of a study's `problems`, if the field has more than one problem."""
    if text.startswith(SAME_AS) and (sweep := find_sweeps(existing).get(text[len(SAME_AS) :])):
        return [{"name": name} for name in dict.fromkeys(it.settings.problem.name for it in sweep)]
    parts = [part.strip() for part in text.split("|") if part.strip()]
    if any(is_a_set(part, Path()) for part in parts) or (
        parts[1:] and any(map(is_file_name, parts))
    ):
        return [{"name": part} if part in stored_datasets(existing) else part for part in parts]
    return []


def stored_datasets(existing: Experiments) -> dict[str, Dataset]:
    """The data that the session holds from users' problem files, by the problem's name."""
    problems = (stored.settings.problem for stored in existing.values())
    return {problem.name: problem.data for problem in problems if problem.data}


def _with_data(problem: dict[str, Any], existing: Experiments) -> dict[str, Any]:
    """Add the problem's data, if its name is that of a file or of data that the session holds."""
    if "file" in problem:
        return with_data(problem)
    name, datasets = problem.get("name", ""), stored_datasets(existing)
    if name not in datasets and is_file_name(name):
        settings = {key: value for key, value in problem.items() if key != "name"}
        return with_data({"file": name} | settings)
    for key in sorted(FILE_KEYS):
        if key in problem:
            raise SettingError(key, "applies only where the problem is a file's name")
    return problem | {"data": datasets[name]} if name in datasets else problem


def _with_matching_baseline(experiment: Experiment, baselines: list[Experiment]) -> Experiment:
    """Set the baseline to the sweep's member that agrees with it on all the swept settings."""
    on_its_problem = [it for it in baselines if it.problem.name == experiment.problem.name]
    if len({baseline.problem.name for baseline in baselines}) > 1:
        baselines = on_its_problem
    swept, values = varying_values(baselines), varying_values([*baselines, experiment])
    for index, baseline in enumerate(baselines):
        if all(values[key][index] == values[key][-1] for key in swept):
            return experiment.model_copy(update={"baseline": baseline.name})
    raise SettingError(
        "baseline", f"no member of that sweep has the swept settings of {experiment.name}"
    )


def _parse_value(key: str, presentation: Presentation, text: str) -> Any:
    if key in COLUMN_KEYS:
        return [column.strip() for column in text.split(",")]
    if not presentation.is_list:
        return None if text == presentation.when_empty else text
    flags = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    return flags[text] if text in flags else list_items(text)


def locate_fault(fault: Fault) -> Fault:
    """Replace a fault's dotted setting key with the key of the form field to show it beside."""
    first, *rest = fault.key.split(".")
    if first == "stages" and len(rest) > 1:
        index, setting = rest[:2]
        stage = "" if index == "0" else f"stage {int(index) + 1} "
        return Fault(first, f"{stage}{setting}: {fault.message}")
    if first == "plugins":
        prefix = KEY_SEPARATOR.join([first, *rest])
        keys = [field.key for field in plugin_fields() if field.key.startswith(prefix)]
        return Fault(keys[0] if keys else "name", fault.message)
    if rest and rest[0] in SETTING_FIELDS and rest[0] != "name":
        return Fault(rest[0], fault.message)
    return Fault(first, fault.message)
