"""The form that sets up an experiment."""

import itertools
from pathlib import Path

from gpengine import Experiment, Problem
from gpengine.goal import SuccessRule
from gpengine.methods import BREEDING_CHANCES, Search, Selection
from gpengine.plugins.declaration import Kind, loaded_names
from gpengine.problems import PROBLEMS
from sessions.analysis.pooling import find_sweeps
from sessions.exports.preview import describe_data
from sessions.reading.problems import ProblemFile
from sessions.running.estimate import estimate_seconds
from sessions.stored import Experiments
from sessions.wording.figures import count, duration
from sessions.wording.sentences import describe_setup
from sessions.wording.stage_text import describe_stages
from tui.forms.form import Form, FormField, Texts, as_text
from tui.forms.plugin_fields import plugin_fields, plugin_texts
from tui.forms.typed_experiment import (
    OF_PROBLEM,
    WHEN_EMPTY,
    Seeded,
    Submission,
    own_problems,
    place_fault,
    read_submission,
)

FIRST_EXPERIMENT = {"name": "direct", "problem": "even-4-parity"}
SECTIONS = {
    "": ("name", "problem", "adfs", "stages", "baseline", "runs", "population", "generations"),
    "Selection": ("selection", "tournament", "elitism", "parsimony", "search", "give_up_after"),
    "Breeding": (*BREEDING_CHANCES, "max_depth", "max_size"),
    "Problem and primitives": ("functions", "constants", "nested_adfs", "first_cases", "steps"),
    "Your own table": ("target", "ignore", "kind", "test_share", "solved", "threshold"),
    "Repeating": ("seed",),
}
LABELS = {
    "problem": "Problem",
    "adfs": "ADFs",
    "nested_adfs": "Nested ADFs",
    "first_cases": "Goal cases",
    "steps": "Ant's steps",
    "solved": "Solved by",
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
PROBLEM_NAMES = [
    *("even-5-parity", "odd-5-parity", "majority-5", "multiplexer-11", "multiplier-2"),
    *("half-adder-2", "full-adder-2", "nguyen-7"),
    *(name for name in PROBLEMS if "N" not in name),
]
NOT_IN_FORM = {"exact_seed", "provenance", "plugins"}
PROBLEM_SUFFIXES = ("pla", "plu", "csv", "tsv", "gz", "trl")


def experiment_form(
    present: Experiments, template: Experiment | None, workers: int
) -> Form[Submission]:
    """It starts as a first experiment, or as a variant of the template to compare with it."""
    completions = {
        "problem": [*PROBLEM_NAMES, *loaded_names(Kind.PROBLEM), *own_problems(present), *_files()],
        "selection": [*Selection, *loaded_names(Kind.SELECTION)],
        "search": list(Search),
        "solved": list(SuccessRule),
        "kind": ["boolean", "regression"],
        "baseline": [*present, *find_sweeps(present)],
    }
    fields = [
        _field(key)._replace(section=section, completions=completions.get(key, ()))
        for section, keys in SECTIONS.items()
        for key in keys
    ]
    if template and (data := template.problem.data):  # The session's copy was read with these.
        read_as = {key: ", ".join(data.origin.get(key, ())) for key in ("target", "ignore")}
        fields = [it._replace(when_empty=read_as.get(it.key) or it.when_empty) for it in fields]
    fields += plugin_fields()
    return Form(
        "New experiment. To sweep a setting, type 3|7 or 2..10 by 2",
        fields,
        _starting_texts(present, template),
        read=lambda texts: read_submission(texts, present),
        preview=_preview,
        slow_preview=lambda it: _preview(it, estimate_seconds(it.experiments, workers)),
        place_fault=place_fault,
    )


def _preview(submission: Submission, seconds: float | None = None) -> str:
    first, *others = experiments = submission.experiments
    work = count(sum(each.runs for each in experiments), "run")
    work += "" if seconds is None else f", about {duration(max(seconds, 1))},"
    if first.problem.data:
        return f"Enter starts {work} on {describe_data(first.problem)}"
    if others:
        return f"Enter starts {work} in {len(experiments):,} experiments, such as {first.name}"
    return f"Enter starts {work} of {describe_setup(first)}"


def _field(key: str) -> FormField:
    models = (Seeded, Problem if key in OF_PROBLEM else Experiment, ProblemFile)
    model = next(each for each in models if OF_PROBLEM.get(key, key) in each.model_fields)
    field = FormField.of(model, OF_PROBLEM.get(key, key), LABELS.get(key, ""))
    return field._replace(
        key=key, help=HELP.get(key, field.help), when_empty=WHEN_EMPTY.get(key, field.when_empty)
    )


def _starting_texts(present: Experiments, template: Experiment | None) -> Texts:
    """Settings that have their defaults are left empty, so that the others stand out."""
    experiment = template or Experiment.checked(FIRST_EXPERIMENT)
    values = experiment.model_dump(exclude_defaults=True, exclude=NOT_IN_FORM)
    problem = values.pop("problem")
    values |= {key: problem.get(setting) for key, setting in OF_PROBLEM.items()}
    values |= plugin_texts(experiment)
    if experiment.piece(Kind.PROBLEM):
        values["problem"] = experiment.problem.name.rpartition("@")[0]
    values["stages"] = describe_stages(experiment.stages)
    if template:
        names = (f"variant {number}" if number > 1 else "variant" for number in itertools.count(1))
        values["name"] = next(name for name in names if _is_free(name, present))
        values["baseline"] = template.baseline or template.name
    return {
        key: ", ".join(map(as_text, value)) if isinstance(value, tuple) else as_text(value)
        for key, value in values.items()
    }


def _files() -> list[str]:
    return sorted(path.name for suffix in PROBLEM_SUFFIXES for path in Path().glob(f"*.{suffix}"))


def _is_free(name: str, present: Experiments) -> bool:
    return name not in present and name not in find_sweeps(present)
