"""The form that sets up an experiment."""

import itertools
from pathlib import Path

from gpengine import Experiment
from gpengine.plugins.declaration import Kind, loaded_names
from gpengine.problems.built_in import PROBLEMS
from gpengine.stages.phrases import describe_stages
from sessions.analysis.pooling import find_sweeps
from sessions.experiments.stored import Experiments
from sessions.formats.numbers import count, duration
from sessions.reports.preview import describe_data
from sessions.running.estimate import estimate_seconds
from sessions.wording.sentences import describe_setup
from tui.forms.experiment_fields import SETTING_FIELDS, experiment_fields, needless_fields
from tui.forms.form import Form, Texts, as_text
from tui.forms.plugin_fields import plugin_fields, plugin_texts
from tui.forms.typed_experiment import (
    OF_FILE,
    Submission,
    is_file_name,
    own_problems,
    place_fault,
    read_submission,
)

FIRST_EXPERIMENT = {"name": "direct", "problem": "even-4-parity"}
PROBLEM_NAMES = [
    *("even-5-parity", "odd-5-parity", "majority-5", "multiplexer-11", "multiplier-2"),
    *("half-adder-2", "full-adder-2", "nguyen-7"),
    *(name for name in PROBLEMS if "N" not in name),
]
PROBLEM_SUFFIXES = ("pla", "plu", "csv", "tsv", "gz", "trl")


def experiment_form(
    present: Experiments, template: Experiment | None, workers: int
) -> Form[Submission]:
    """It starts as a first experiment, or as a variant of the template to compare with it."""
    completions = {
        "problem": [*PROBLEM_NAMES, *loaded_names(Kind.PROBLEM), *own_problems(present), *_files()],
        "selection": loaded_names(Kind.SELECTION),
        "baseline": [*present, *find_sweeps(present)],
    }
    fields = [
        field._replace(completions=[*field.completions, *completions.get(field.key, ())])
        for field in experiment_fields()
    ]
    # A file may be unreadable until these are filled in.
    fields = [it._replace(is_needed=_names_a_file) if it.key in OF_FILE else it for it in fields]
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
        needless=lambda it: needless_fields(it.experiments),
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


def _starting_texts(present: Experiments, template: Experiment | None) -> Texts:
    """Settings that have their defaults are left empty, so that the others stand out."""
    experiment = template or Experiment.checked(FIRST_EXPERIMENT)
    values = experiment.given_settings(exclude={"plugins"})
    problem = values.pop("problem")
    values |= {key: problem.get(it.path[1]) for key, it in SETTING_FIELDS.items() if it.path[1:]}
    values |= plugin_texts(experiment)
    if experiment.plugin_of(Kind.PROBLEM):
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


def _names_a_file(texts: Texts) -> bool:
    return is_file_name(texts["problem"])


def _files() -> list[str]:
    return sorted(path.name for suffix in PROBLEM_SUFFIXES for path in Path().glob(f"*.{suffix}"))


def _is_free(name: str, present: Experiments) -> bool:
    return name not in present and name not in find_sweeps(present)
