"""The form that sets up an experiment."""

import itertools
from typing import Any, NamedTuple

from gpengine import Experiment, Problem
from gpengine.experiment import DEFAULT_SEED, Seed, tidy_name
from gpengine.methods import BREEDING_CHANCES, Search, Selection
from gpengine.problems import PROBLEMS
from gpengine.settings import Fault, SettingError, Settings
from sessions.admission import RefusalError, check_additions
from sessions.differences import varying_values
from sessions.estimate import estimate_seconds
from sessions.figures import count, duration
from sessions.pooling import find_sweeps
from sessions.sentences import describe_setup
from sessions.stage_text import describe_stages
from sessions.stored import Experiments
from sessions.sweep import Sweep
from tui.form import Form, FormField, Texts, as_text, filled
from tui.typed_sweeps import MOST_MEMBERS, alternatives, swept_stages
from tui.typed_text import list_items

FIRST_EXPERIMENT = {"name": "direct", "problem": "even-5-parity", "adfs": [4, 4]}
SECTIONS = {
    "": ("name", "problem", "adfs", "stages", "baseline", "runs", "population", "generations"),
    "Selection": ("selection", "tournament", "elitism", "parsimony", "search", "give_up_after"),
    "Breeding": (*BREEDING_CHANCES, "max_depth", "max_size"),
    "Problem and primitives": ("functions", "constants", "nested_adfs", "first_cases", "steps"),
    "Repeating": ("seed",),
}
OF_PROBLEM = {"problem": "name", "first_cases": "first_cases", "steps": "steps"}
LISTS = ("adfs", "functions", "constants")
LABELS = {
    "problem": "Problem",
    "adfs": "ADFs",
    "nested_adfs": "Nested ADFs",
    "first_cases": "Goal cases",
    "steps": "Ant's steps",
}
WHEN_EMPTY = {
    "adfs": "none",
    "stages": "none",
    "give_up_after": "never",
    "functions": "the problem's own",
    "constants": "the problem's own",
    "first_cases": "all",
}
HELP = {
    "stages": "With ; between them: first 16 for 20 (generations); 9-16 for 10 until 25%; "
    "random 16 for 20; redrawn 16; automatic; even-3-parity for 10; ladder; "
    "4 parts for 9 then select, or then evolved.",
    "functions": "Boolean: and or nand nor not if xor xnor and-not. Ant: if-food-ahead progn2 "
    "progn3. Regression: + - * / sin cos exp log sqrt inv neg square cube tan tanh, and the "
    "protected pdiv plog psqrt.",
    "seed": "The same seed, name and settings give the same runs. Experiments with different "
    "names are independent, whatever their seeds.",
}
COMPLETIONS: dict[str, list[str]] = {
    "problem": [
        *("even-5-parity", "odd-5-parity", "majority-5", "multiplexer-11", "multiplier-2"),
        *("half-adder-2", "full-adder-2", "nguyen-7"),
        *(name for name in PROBLEMS if "N" not in name),
    ],
    "selection": list(Selection),
    "search": list(Search),
}


class Seeded(Settings):
    seed: Seed = DEFAULT_SEED


class Submission(NamedTuple):
    experiments: list[Experiment]
    seed: int


def experiment_form(
    present: Experiments, template: Experiment | None, workers: int | None
) -> Form[Submission]:
    """It starts as a first experiment, or as a variant of the template to compare with it."""
    completions = COMPLETIONS | {"baseline": [*present, *find_sweeps(present)]}
    fields = [
        _field(key)._replace(section=section, completions=completions.get(key, ()))
        for section, keys in SECTIONS.items()
        for key in keys
    ]
    return Form(
        "New experiment. To sweep a setting, type 3|7 or 2..10 by 2",
        fields,
        _starting_texts(present, template),
        read=lambda texts: _read(texts, present),
        preview=_preview,
        slow_preview=lambda it: _preview(it, estimate_seconds(it.experiments, workers)),
        place_fault=_place_fault,
    )


def _preview(submission: Submission, seconds: float | None = None) -> str:
    first, *others = experiments = submission.experiments
    work = count(sum(each.runs for each in experiments), "run")
    work += "" if seconds is None else f", about {duration(max(seconds, 1))},"
    if others:
        return f"Enter starts {work} in {len(experiments):,} experiments, such as {first.name}"
    return f"Enter starts {work} of {describe_setup(first)}"


def _field(key: str) -> FormField:
    model = Seeded if key == "seed" else Problem if key in OF_PROBLEM else Experiment
    field = FormField.of(model, OF_PROBLEM.get(key, key), LABELS.get(key, ""))
    return field._replace(
        key=key, help=HELP.get(key, field.help), when_empty=WHEN_EMPTY.get(key, field.when_empty)
    )


def _starting_texts(present: Experiments, template: Experiment | None) -> Texts:
    """Settings that have their defaults are left empty, so that the others stand out."""
    experiment = template or Experiment.checked(FIRST_EXPERIMENT)
    values = experiment.model_dump(exclude_defaults=True, exclude={"exact_seed"})
    problem = values.pop("problem")
    values |= {key: problem.get(setting) for key, setting in OF_PROBLEM.items()}
    values["stages"] = describe_stages(experiment.stages)
    if template:
        names = (f"variant {number}" if number > 1 else "variant" for number in itertools.count(1))
        values["name"] = next(name for name in names if _is_free(name, present))
        values["baseline"] = template.baseline or template.name
    return {
        key: ", ".join(map(as_text, value)) if isinstance(value, tuple) else as_text(value)
        for key, value in values.items()
    }


def _is_free(name: str, present: Experiments) -> bool:
    return name not in present and name not in find_sweeps(present)


def _read(texts: Texts, present: Experiments) -> Submission:
    seed = Seeded.checked(filled({"seed": texts["seed"]})).seed
    table = _as_table(texts)
    if (sweep := Sweep(table)).count > MOST_MEMBERS:
        raise SettingError(
            "name", f"sweeps {sweep.count:,}; past {MOST_MEMBERS:,}, use a study file"
        )
    if any(tidy_name(member.name) in present for member in sweep.members):
        raise SettingError("name", "is taken in this session")
    experiments = [Experiment.model_validate(member.settings) for member in sweep.members]
    baseline = tidy_name(texts["baseline"])
    if baseline not in present and (members := find_sweeps(present).get(baseline)):
        experiments = [_paired(each, [it.settings for it in members]) for each in experiments]
    former_names = {stored.seed: name for name, stored in present.items()}
    for experiment in experiments:
        if renamed := former_names.get(experiment.seed(seed)):
            raise SettingError("name", f'gave "{renamed}" its seed; choose another')
    try:
        return Submission(check_additions(present, experiments, seed), seed)
    except RefusalError as refusal:
        raise SettingError(*refusal.fault) from None


def _as_table(texts: Texts) -> dict[str, Any]:
    """As a study file would have it."""
    stages, lists = swept_stages("" if texts["stages"] == "none" else texts["stages"].lower())
    table: dict[str, Any] = {"name": texts["name"], "baseline": texts["baseline"] or None}
    table |= {"stages": stages, "problem": {}}
    for key, text in texts.items():
        if key in ("name", "baseline", "stages", "seed") or text.lower() in (
            "",
            WHEN_EMPTY.get(key),
        ):
            continue
        values: list[Any] = alternatives(key, text.lower(), commas_part_them=key not in LISTS)
        values = list(map(_list_or_flag, values)) if key in LISTS else values
        place = table["problem"] if key in OF_PROBLEM else table
        place[OF_PROBLEM.get(key, key)] = values[0]
        if values[1:]:
            lists[f"problem.{OF_PROBLEM[key]}" if key in OF_PROBLEM else key] = values
    return table | {"sweep": lists}


def _paired(experiment: Experiment, baselines: list[Experiment]) -> Experiment:
    """With the member of a sweep that agrees with it on all that the sweep varies."""
    swept, values = varying_values(baselines), varying_values([*baselines, experiment])
    for place, baseline in enumerate(baselines):
        if all(values[key][place] == values[key][-1] for key in swept):
            return experiment.model_copy(update={"baseline": baseline.name})
    raise SettingError("baseline", f"no member of it agrees with {experiment.name}")


def _list_or_flag(text: str) -> Any:
    flags = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    return flags[text] if text in flags else list_items(text)


def _place_fault(fault: Fault) -> Fault:
    first, *rest = fault.key.split(".")
    if first == "stages" and rest[1:]:
        return Fault(
            first, f"{f'stage {int(rest[0]) + 1} ' * (rest[0] != '0')}{rest[1]}: {fault.message}"
        )
    return Fault(rest[0] if rest and rest[0] in OF_PROBLEM else first, fault.message)
