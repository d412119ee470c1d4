"""From the texts in the form to the experiments that they stand for."""

import re
from functools import reduce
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
from sessions.studies.sweep import Member, Sweep, paired_baseline
from tui.forms.experiment_fields import SETTING_FIELDS, StudySeed
from tui.forms.form import Texts, filled
from tui.forms.plugin_fields import JOINT, plugin_fields
from tui.forms.typed_sweeps import alternatives, check_members, swept_stages
from tui.forms.typed_text import list_items

OF_FILE = ProblemFile.model_fields.keys() - {"file"}
AS_TYPED = ("problem", "target", "ignore")  # They may name a file or its columns.


class Submission(NamedTuple):
    experiments: list[Experiment]
    seed: int


def read_submission(texts: Texts, present: Experiments) -> Submission:
    for key, text in texts.items():
        _check_length(key, text)
    seed = StudySeed.checked(filled({"seed": texts["seed"]})).seed
    members = _members(_as_table(texts))
    if any(tidy_name(member.name) in present for member in members):
        raise SettingError("name", "is taken in this session")
    experiments = [
        Experiment.model_validate(
            member.settings
            | {"baseline": paired_baseline(member, {})}
            | {"problem": _with_data(member.settings["problem"], present)}
        )
        for member in members
    ]
    if tidy_name(texts["baseline"]) == tidy_name(texts["name"]):
        raise SettingError("baseline", "must be another experiment, or one member of the sweep")
    baseline = tidy_name(texts["baseline"])
    if baseline not in present and (swept := find_sweeps(present).get(baseline)):
        experiments = [_paired(each, [it.settings for it in swept]) for each in experiments]
    former_names = {stored.seed: name for name, stored in present.items()}
    for experiment in experiments:
        if renamed := former_names.get(experiment.seed(seed)):
            raise SettingError("name", f'gave "{renamed}" its seed; choose another')
    try:
        return Submission(check_additions(present, experiments, seed), seed)
    except RefusalError as refusal:
        raise SettingError(*refusal.fault) from None


def _check_length(key: str, text: str) -> None:
    longest_number = max(map(len, re.findall(r"\d+", text)), default=0)
    try:
        limits.check(len(text), limits.TEXT_LENGTH, "characters")
        limits.check(longest_number, limits.NUMBER_LENGTH, "digits in a number")
    except InputError as error:
        raise SettingError(key, str(error)) from None


def _members(table: dict[str, Any]) -> list[Member]:
    check_members("name", table["sweep"].values())
    try:
        return Sweep(table).members
    except InputError as error:
        raise SettingError("name", str(error)) from None


def _as_table(texts: Texts) -> dict[str, Any]:
    """As a study file would have it."""
    stages, lists = swept_stages("" if texts["stages"] == "none" else texts["stages"].lower())
    table: dict[str, Any] = {"name": texts["name"], "baseline": texts["baseline"] or None}
    table |= {"stages": stages, "problem": {}}
    for key, text in texts.items():
        field = SETTING_FIELDS.get(key)
        presentation = field.presentation if field else Presentation()
        is_default = text.lower() in ("", presentation.when_empty)
        if key in ("name", "baseline", "stages", "seed") or is_default:
            continue
        text = text if key in AS_TYPED else text.lower()
        choices = alternatives(key, text, commas_part_them=not presentation.is_list)
        values = [_value(key, presentation, each) for each in choices]
        path = field.path if field else key.split(JOINT)
        parent = reduce(lambda place, part: place.setdefault(part, {}), path[:-1], table)
        parent[path[-1]] = values[0]
        if values[1:]:
            lists[".".join(path)] = values
    return table | {"sweep": lists}


def own_problems(present: Experiments) -> dict[str, Dataset]:
    problems = (each.settings.problem for each in present.values())
    return {each.name: each.data for each in problems if each.data}


def is_file_name(problem: str) -> bool:
    return "." in problem or "/" in problem


def _with_data(problem: dict[str, Any], present: Experiments) -> dict[str, Any]:
    """The name may be a file's, or that of data which the session holds."""
    name, held = problem.get("name", ""), own_problems(present)
    if name not in held and is_file_name(name):
        return with_data({"file": name} | {key: it for key, it in problem.items() if key != "name"})
    if key := next((each for each in sorted(OF_FILE) if each in problem), None):
        raise SettingError(key, "applies only where the problem is a file's name")
    return problem | {"data": held[name]} if name in held else problem


def _paired(experiment: Experiment, baselines: list[Experiment]) -> Experiment:
    """With the member of a sweep that agrees with it on all that the sweep varies."""
    swept, values = varying_values(baselines), varying_values([*baselines, experiment])
    for place, baseline in enumerate(baselines):
        if all(values[key][place] == values[key][-1] for key in swept):
            return experiment.model_copy(update={"baseline": baseline.name})
    raise SettingError("baseline", f"no member of it agrees with {experiment.name}")


def _value(key: str, presentation: Presentation, text: str) -> Any:
    if key in ("target", "ignore"):
        return [each.strip() for each in text.split(",")]
    if not presentation.is_list:
        return None if text == presentation.when_empty else text
    flags = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    return flags[text] if text in flags else list_items(text)


def place_fault(fault: Fault) -> Fault:
    first, *rest = fault.key.split(".")
    if first == "stages" and rest[1:]:
        return Fault(
            first, f"{f'stage {int(rest[0]) + 1} ' * (rest[0] != '0')}{rest[1]}: {fault.message}"
        )
    if first == "plugins":
        keys = [field.key for field in plugin_fields()]
        start = JOINT.join([first, *rest])
        return Fault(next((it for it in keys if it.startswith(start)), "name"), fault.message)
    return Fault(
        rest[0] if rest and rest[0] in SETTING_FIELDS.keys() - {"name"} else first, fault.message
    )
