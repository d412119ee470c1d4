"""The form that sets up a new experiment or parameter sweep."""

import itertools
from pathlib import Path

from gpengine import Experiment
from gpengine.plugins.declaration import Kind, loaded_names
from gpengine.problems.built_in import PROBLEMS
from gpengine.problems.problem import Problem
from gpengine.stages.phrases import describe_stages
from sessions.analysis.pooling import find_sweeps
from sessions.experiments.descriptions import describe_setup
from sessions.experiments.stored import Experiments
from sessions.formats.numbers import count, duration
from sessions.readers.text import suffix_of
from sessions.reports.preview import describe_data
from sessions.running.estimate import estimate_seconds
from sessions.studies.problem_sets import PROBLEM_SUFFIXES, SUITES, is_file_name
from tui.forms.experiment_fields import SETTING_FIELDS, experiment_fields, unused_fields
from tui.forms.form import Form, Texts, field_text
from tui.forms.parse_experiment import (
    COLUMN_KEYS,
    FILE_KEYS,
    SAME_AS,
    Submission,
    locate_fault,
    read_submission,
    stored_datasets,
)
from tui.forms.plugin_fields import plugin_fields, plugin_texts

FIRST_EXPERIMENT = {"name": "direct", "problem": "even-4-parity"}
PROBLEM_NAMES = [
    *("even-5-parity", "odd-5-parity", "majority-5", "multiplexer-11", "multiplier-2"),
    *("half-adder-2", "full-adder-2", "nguyen-7"),
    *(name for name in PROBLEMS if "N" not in name),
]


def experiment_form(
    existing: Experiments, template: Experiment | None, workers: int
) -> Form[Submission]:
    """Build the form, filled in as a variant of `template`, or as a first experiment if None."""
    completions = {
        "problem": [
            *PROBLEM_NAMES,
            *SUITES,
            *loaded_names(Kind.PROBLEM),
            *stored_datasets(existing),
            *_problem_files(),
        ],
        "selection": loaded_names(Kind.SELECTION),
        "baseline": [*existing, *find_sweeps(existing)],
    }
    placeholders = {}
    if template and (data := template.problem.data):
        # The session's copy of the data was read with these.
        placeholders = {key: ", ".join(data.origin.get(key, ())) for key in COLUMN_KEYS}
        placeholders["test_file"] = data.origin.get("test_file", "")
    fields = []
    for field in experiment_fields():
        field = field._replace(
            completions=[*field.completions, *completions.get(field.key, ())],
            when_empty=placeholders.get(field.key) or field.when_empty,
        )
        if field.key in FILE_KEYS:
            # A file may be unreadable until these are filled in.
            field = field._replace(is_needed=_names_a_file)
        fields.append(field)
    fields += plugin_fields()
    return Form(
        "New experiment. To sweep a setting, type 3|7 or 2..10 by 2",
        fields,
        _starting_texts(existing, template),
        read=lambda texts: read_submission(texts, existing),
        preview=_preview,
        slow_preview=lambda submission: _preview(
            submission, estimate_seconds(submission.experiments, workers)
        ),
        locate_fault=locate_fault,
        fields_to_hide=lambda submission: unused_fields(submission.experiments),
        placeholders=lambda submission: _defaults_in_force(submission.experiments[0]),
    )


def _defaults_in_force(experiment: Experiment) -> Texts:
    """The placeholders that depend on the problem or the representation."""
    defaults = {key: experiment.default_of(key) for key in ("population", "generations")}
    defaults["representation"] = experiment.representation
    defaults |= {key: getattr(experiment.problem, key) for key in ("test_share", "split_seed")}
    return {key: field_text(value) or "none" for key, value in defaults.items()}


def _preview(submission: Submission, seconds: float | None = None) -> str:
    experiments = submission.experiments
    first = experiments[0]
    work = count(sum(experiment.runs for experiment in experiments), "run")
    if seconds is not None:
        work += f", about {duration(max(seconds, 1))},"
    if len(problems := {experiment.problem.name for experiment in experiments}) > 1:
        each = f"{count(len(experiments), 'experiment')} on {len(problems):,} problems"
        return f"Enter starts {work} in {each}, such as {first.name}"
    if first.problem.data:
        return f"Enter starts {work} on {describe_data(first.problem)}"
    if len(experiments) > 1:
        return f"Enter starts {work} in {len(experiments):,} experiments, such as {first.name}"
    return f"Enter starts {work} of {describe_setup(first)}"


def _starting_texts(existing: Experiments, template: Experiment | None) -> Texts:
    """The text that each field starts with.

    Settings that have their defaults are left empty, so that the others stand out.
    """
    experiment = template or Experiment.checked(FIRST_EXPERIMENT)
    values = experiment.given_settings(exclude={"plugins"})
    problem = values.pop("problem")
    if data := experiment.problem.data:
        usual = Problem.checked({"name": experiment.problem.name, "data": data})
        changed = (key for key in problem if key == "name" or problem[key] != getattr(usual, key))
        problem = {key: problem[key] for key in changed if key != "data"}
    for key, field in SETTING_FIELDS.items():
        if len(field.path) > 1:  # It is one of the problem's settings.
            values[key] = problem.get(field.path[1])
    values |= plugin_texts(experiment)
    if experiment.plugin_of(Kind.PROBLEM):
        values["problem"] = experiment.problem.name.rpartition("@")[0]
    values["stages"] = describe_stages(experiment.stages)
    if template:
        names = (f"variant {number}" if number > 1 else "variant" for number in itertools.count(1))
        values["name"] = next(name for name in names if _is_free(name, existing))
        values["baseline"] = template.baseline or template.name
        if (member := template.sweep_member) and {"problem", "problem.name"} & {
            *member.problem_keys
        }:
            values["problem"] = SAME_AS + member.sweep
            values["baseline"] = existing[values["baseline"]].settings.sweep or values["baseline"]
    return {
        key: ", ".join(map(field_text, value)) if isinstance(value, tuple) else field_text(value)
        for key, value in values.items()
    }


def _names_a_file(texts: Texts) -> bool:
    return is_file_name(texts["problem"])


def _problem_files() -> list[str]:
    return sorted(path.name for path in Path().glob("*") if suffix_of(path) in PROBLEM_SUFFIXES)


def _is_free(name: str, existing: Experiments) -> bool:
    return name not in existing and name not in find_sweeps(existing)
