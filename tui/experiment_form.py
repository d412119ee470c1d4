"""The form that sets up an experiment."""

from itertools import count
from typing import Any

from gpengine import Experiment, Problem
from gpengine.experiment import DEFAULT_SEED, Seed, tidy_name
from gpengine.methods import BREEDING_CHANCES, Search, Selection
from gpengine.problems import PROBLEMS
from gpengine.settings import Fault, SettingError, Settings
from sessions.admission import RefusalError, check_additions
from sessions.sentences import describe_setup
from sessions.stage_text import describe_stages, read_stages
from sessions.stored import Experiments
from tui.form import Form, FormField, Texts, as_text, filled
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


class Submission(Settings):
    experiment: Experiment
    seed: Seed = DEFAULT_SEED


def experiment_form(present: Experiments, template: Experiment | None) -> Form[Submission]:
    """It starts as a first experiment, or as a variant of the template to compare with it."""
    completions = COMPLETIONS | {"baseline": list(present)}
    fields = [
        _field(key)._replace(section=section, completions=completions.get(key, ()))
        for section, keys in SECTIONS.items()
        for key in keys
    ]
    return Form(
        "New experiment",
        fields,
        _starting_texts(present, template),
        read=lambda texts: _read(texts, present),
        preview=lambda it: (
            f"Enter starts {it.experiment.runs:,} runs of {describe_setup(it.experiment)}"
        ),
        place_fault=_place_fault,
    )


def _field(key: str) -> FormField:
    model = Submission if key == "seed" else Problem if key in OF_PROBLEM else Experiment
    field = FormField.of(model, OF_PROBLEM.get(key, key), LABELS.get(key, ""))
    return field._replace(
        key=key, help=HELP.get(key, field.help), when_empty=WHEN_EMPTY.get(key, field.when_empty)
    )


def _starting_texts(present: Experiments, template: Experiment | None) -> Texts:
    """Settings that have their defaults are left empty, so that the others stand out."""
    experiment = template or Experiment.checked(FIRST_EXPERIMENT)
    values = experiment.model_dump(exclude_defaults=True)
    problem = values.pop("problem")
    values |= {key: problem.get(setting) for key, setting in OF_PROBLEM.items()}
    values["stages"] = describe_stages(experiment.stages)
    if template:
        names = (f"variant {number}" if number > 1 else "variant" for number in count(1))
        values["name"] = next(name for name in names if name not in present)
        values["baseline"] = template.baseline or template.name
    return {
        key: ", ".join(map(as_text, value)) if isinstance(value, tuple) else as_text(value)
        for key, value in values.items()
    }


def _read(texts: Texts, present: Experiments) -> Submission:
    if tidy_name(texts["name"]) in present:
        raise SettingError("name", "is taken in this session")
    names = {"name": texts["name"], "baseline": texts["baseline"] or None}
    given = filled({key: text.lower() for key, text in texts.items() if key not in names})
    given = {key: text for key, text in given.items() if text != WHEN_EMPTY.get(key)}
    seed = given.pop("seed", DEFAULT_SEED)
    problem = {setting: given.pop(key) for key, setting in OF_PROBLEM.items() if key in given}
    given |= {key: _list_or_flag(texts[key].lower()) for key in LISTS if key in given}
    given |= {"problem": problem, "stages": read_stages(given.get("stages", ""))}
    submission = Submission.model_validate({"experiment": given | names, "seed": seed})
    try:
        check_additions(present, [submission.experiment], submission.seed)
    except RefusalError as refusal:
        raise SettingError(*refusal.fault) from None
    return submission


def _list_or_flag(text: str) -> Any:
    flags = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    return flags[text] if text in flags else list_items(text)


def _place_fault(fault: Fault) -> Fault:
    first, *rest = fault.key.removeprefix("experiment.").split(".")
    if first == "stages" and rest[1:]:
        return Fault(first, f"{rest[1]}: {fault.message}")
    return Fault(rest[0] if rest and rest[0] in OF_PROBLEM else first, fault.message)
