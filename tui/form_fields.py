"""The set-up form's fields, and the way between their text and an experiment."""

from collections.abc import Container
from itertools import count, zip_longest
from typing import Any, NamedTuple

from pydantic import ValidationError

from gpengine.experiment import DEFAULT_SEED, Experiment, Problem, Seed, Stage
from gpengine.settings import Fault, Settings, faults
from tui.typed_text import list_items, plain_number

FIRST_EXPERIMENT = {"name": "direct", "problem": "even-5-parity", "adfs": [4, 4]}
NUMBERS = ("runs", "population", "generations", "tournament", "crossover", "max_depth")


class FormField(NamedTuple):
    key: str
    label: str
    help: str
    when_empty: str = ""


def _described(model: type[Settings], key: str) -> str:
    return model.model_fields[key].description or ""


def _setting(key: str, label: str, when_empty: str = "", more_help: str = "") -> FormField:
    if key in NUMBERS:
        when_empty = str(Experiment.model_fields[key].default)
    return FormField(key, label, f"{_described(Experiment, key)} {more_help}".strip(), when_empty)


_SEVERAL = "For several stages, list a number for each."
FIELDS = [
    _setting("name", "Name"),
    FormField("problem", "Problem", _described(Problem, "name")),
    FormField("first_cases", "Goal cases", _described(Problem, "first_cases"), "all"),
    _setting("adfs", "ADFs", "none", 'Type "4, 4" for two of four arguments.'),
    _setting("nested_adfs", "Nested ADFs", "yes", "Yes or no."),
    FormField("stage_cases", "Stage cases", f"{_described(Stage, 'cases')} {_SEVERAL}", "no stage"),
    FormField(
        "stage_generations",
        "Stage generations",
        f"{_described(Stage, 'generations')} {_SEVERAL}",
        "no stage",
    ),
    _setting("baseline", "Baseline", "none", "The right arrow completes a name."),
    _setting("runs", "Runs"),
    _setting("population", "Population"),
    _setting("generations", "Generations"),
    _setting("tournament", "Tournament"),
    _setting("crossover", "Crossover"),
    _setting("max_depth", "Max depth"),
    FormField(
        "seed",
        "Seed",
        "The same seed, name and settings give the same runs. Experiments with different names "
        "are independent, whatever their seeds.",
    ),
]


class Submission(Settings):
    experiment: Experiment
    seed: Seed


def starting_texts(template: Experiment | None, taken: Container[str]) -> dict[str, str]:
    """A first experiment, or a variant of the template to compare with it."""
    experiment = template or Experiment.model_validate(FIRST_EXPERIMENT)
    names = (f"variant {number}" if number > 1 else "variant" for number in count(1))
    stages = experiment.stages
    return {
        "name": next(name for name in names if name not in taken) if template else experiment.name,
        "problem": experiment.problem.name,
        "first_cases": str(experiment.problem.first_cases or ""),
        "adfs": "true" if experiment.adfs is True else ", ".join(map(str, experiment.adfs)),
        "nested_adfs": "yes" if experiment.nested_adfs else "no",
        "stage_cases": ", ".join(str(stage.cases) for stage in stages),
        "stage_generations": ", ".join(str(stage.generations) for stage in stages),
        "baseline": (template.baseline or template.name) if template else "",
        **{key: str(getattr(experiment, key)) for key in NUMBERS},
        "seed": str(DEFAULT_SEED),
    }


def read_texts(texts: dict[str, str]) -> Submission | list[Fault]:
    """What the form asks for, or each fault under the key of the field that it belongs to."""
    typed = {key: text.strip() for key, text in texts.items()}
    stages = zip_longest(list_items(typed["stage_cases"]), list_items(typed["stage_generations"]))
    first_cases = "" if typed["first_cases"].lower() == "all" else typed["first_cases"]
    experiment = _filled(
        name=typed["name"],
        problem=_filled(name=typed["problem"], first_cases=plain_number(first_cases)),
        adfs=_adfs(typed["adfs"]),
        nested_adfs=typed["nested_adfs"],
        stages=[_filled(cases=cases, generations=generations) for cases, generations in stages],
        baseline=typed["baseline"],
        **{key: plain_number(typed[key]) for key in NUMBERS},
    )
    seed = plain_number(typed["seed"]) or DEFAULT_SEED
    try:
        return Submission.model_validate({"experiment": experiment, "seed": seed})
    except ValidationError as error:
        return [in_field(fault) for fault in faults(error)]


def in_field(fault: Fault) -> Fault:
    path = fault.key.removeprefix("experiment.").split(".")
    if path[0] == "stages":
        key = "stage_generations" if path[-1] == "generations" else "stage_cases"
    else:
        key = "first_cases" if path[-1] == "first_cases" else path[0]
    return Fault(key, fault.message)


def _filled(**values: Any) -> dict[str, Any]:
    """An empty field takes its default."""
    return {key: value for key, value in values.items() if value not in ("", None)}


def _adfs(text: str) -> bool | list[str]:
    if text.lower() in ("true", "yes"):
        return True
    return [] if text.lower() in ("false", "no", "none") else list_items(text)
