"""The form that sets up an experiment."""

from itertools import count, zip_longest

from gpengine.experiment import DEFAULT_SEED, Experiment, Problem, Seed, Stage, tidy_name
from gpengine.settings import SettingError, Settings
from sessions.admission import RefusalError, check_additions
from sessions.sentences import describe_setup
from sessions.stored import Experiments
from tui.form import Form, FormField, Texts, as_text, filled
from tui.typed_text import list_items

FIRST_EXPERIMENT = {"name": "direct", "problem": "even-5-parity", "adfs": [4, 4]}
COMMON_PROBLEMS = ["even-5-parity", "majority-5", "multiplexer-11"]
PLAIN = ("nested_adfs", "runs", "population", "generations", "tournament", "crossover", "max_depth")


class Submission(Settings):
    experiment: Experiment
    seed: Seed = DEFAULT_SEED


def experiment_form(present: Experiments, template: Experiment | None) -> Form[Submission]:
    """It starts as a first experiment, or as a variant of the template to compare with it."""
    return Form(
        "New experiment",
        _fields(present),
        _starting_texts(present, template),
        read=lambda texts: _read(texts, present),
        preview=lambda it: (
            f"Enter starts {it.experiment.runs:,} runs of {describe_setup(it.experiment)}"
        ),
        field_of=_field_of,
    )


def _fields(present: Experiments) -> list[FormField]:
    def extended(field: FormField, more_help: str, when_empty: str) -> FormField:
        return field._replace(help=f"{field.help} {more_help}", when_empty=when_empty)

    several = "For several stages, list a number for each."
    baseline = extended(
        FormField.of(Experiment, "baseline"), "The right arrow completes a name.", "none"
    )
    return [
        FormField.of(Experiment, "name"),
        FormField.of(Problem, "name", "Problem")._replace(
            key="problem", completions=COMMON_PROBLEMS
        ),
        FormField.of(Problem, "first_cases", "Goal cases")._replace(when_empty="all"),
        extended(FormField.of(Experiment, "adfs", "ADFs"), '"4, 4" is two of four.', "none"),
        FormField.of(Experiment, "nested_adfs", "Nested ADFs"),
        *(
            extended(FormField.of(Stage, key, f"Stage {key}"), several, "no stage")._replace(
                key=f"stage_{key}"
            )
            for key in ("cases", "generations")
        ),
        baseline._replace(completions=list(present)),
        *(FormField.of(Experiment, key) for key in PLAIN[1:]),
        FormField(
            "seed",
            "Seed",
            "The same seed, name and settings give the same runs. Experiments with different "
            "names are independent, whatever their seeds.",
            str(DEFAULT_SEED),
        ),
    ]


def _starting_texts(present: Experiments, template: Experiment | None) -> Texts:
    experiment = template or Experiment.checked(FIRST_EXPERIMENT)
    names = (f"variant {number}" if number > 1 else "variant" for number in count(1))
    return {
        "name": next(name for name in names if name not in present)
        if template
        else experiment.name,
        "problem": experiment.problem.name,
        "first_cases": as_text(experiment.problem.first_cases),
        "adfs": "true" if experiment.adfs is True else ", ".join(map(str, experiment.adfs)),
        "stage_cases": ", ".join(str(stage.cases) for stage in experiment.stages),
        "stage_generations": ", ".join(str(stage.generations) for stage in experiment.stages),
        "baseline": (template.baseline or template.name) if template else "",
        **{key: as_text(getattr(experiment, key)) for key in PLAIN},
        "seed": str(DEFAULT_SEED),
    }


def _read(texts: Texts, present: Experiments) -> Submission:
    if tidy_name(texts["name"]) in present:
        raise SettingError("name", "is taken in this session")
    stages = zip_longest(list_items(texts["stage_cases"]), list_items(texts["stage_generations"]))
    first_cases = "" if texts["first_cases"].lower() == "all" else texts["first_cases"]
    experiment = {
        "name": texts["name"],
        "problem": filled({"name": texts["problem"], "first_cases": first_cases}),
        "adfs": _adfs(texts["adfs"]),
        "stages": [filled({"cases": cases, "generations": last}) for cases, last in stages],
        "baseline": texts["baseline"] or None,
        **filled({key: texts[key] for key in PLAIN}),
    }
    submission = Submission.model_validate(
        filled({"experiment": experiment, "seed": texts["seed"]})
    )
    try:
        check_additions(present, [submission.experiment], submission.seed)
    except RefusalError as refusal:
        raise SettingError(*refusal.fault) from None
    return submission


def _field_of(key: str) -> str:
    path = key.removeprefix("experiment.").split(".")
    if path[0] == "stages":
        return "stage_generations" if path[-1] == "generations" else "stage_cases"
    return "first_cases" if path[-1] == "first_cases" else path[0]


def _adfs(text: str) -> bool | list[str]:
    if text.lower() in ("true", "yes"):
        return True
    return [] if text.lower() in ("false", "no", "none") else list_items(text)
