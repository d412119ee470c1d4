"""The fields of the experiment form, gathered from the declarations of the settings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic.fields import FieldInfo

from gpengine import Experiment, Problem
from gpengine.schema.presentation import Presentation, Section, presentation_of, setting
from gpengine.schema.settings import Settings
from gpengine.settings.common import DEFAULT_SEED, Seed
from gpengine.settings.components import ComponentSettings, unused_keys
from sessions.readers.problems.problem_file import ProblemFile
from tui.forms.form import FormField


class StudySeed(Settings):
    """The seed as a setting of the form. It belongs to a study, and not to an experiment."""

    seed: Seed = setting(
        DEFAULT_SEED,
        "The same seed, name and settings give the same runs. Experiments with different names "
        "are independent, whatever their seeds.",
        Presentation(Section.REPEATING),
    )


class SettingField(NamedTuple):
    """A setting that has a field in the experiment form."""

    path: tuple[str, ...]  # Where a study file has the setting.
    declaration: FieldInfo
    presentation: Presentation


def _declared_settings() -> Iterator[tuple[tuple[str, ...], FieldInfo]]:
    """Yield each setting's path and declaration, in the order that they have within a section."""
    yield ("name",), Experiment.model_fields["name"]
    for model in (ProblemFile, Problem):
        for key, field in model.model_fields.items():
            yield ("problem", key), field
    for fields in (ComponentSettings.model_fields, Experiment.model_fields, StudySeed.model_fields):
        for key, field in fields.items():
            yield (key,), field


def _setting_fields() -> dict[str, SettingField]:
    fields = {}
    for section in Section:
        if section is Section.PLUGINS:
            continue
        for path, declaration in _declared_settings():
            presentation = presentation_of(declaration)
            if presentation.section is section:
                key = "problem" if path == ("problem", "name") else path[-1]
                fields[key] = SettingField(path, declaration, presentation)
    return fields


# By the key of the field. The fields for plug-ins depend on which are loaded, and are not here.
SETTING_FIELDS = _setting_fields()


def experiment_fields() -> Iterator[FormField]:
    """Yield a form field for each built-in setting."""
    for key, (_, declaration, presentation) in SETTING_FIELDS.items():
        field = FormField.of_declaration(key, declaration, presentation.label)
        yield field._replace(
            when_empty=presentation.when_empty or field.when_empty,
            completions=list(presentation.choices()),
            section=presentation.section or "",
        )


def unused_fields(experiments: Sequence[Experiment]) -> set[str]:
    """The keys of the fields that apply to none of these experiments."""
    unused_by_all = set(SETTING_FIELDS)
    for experiment in experiments:
        unused = unused_keys(experiment)
        unused_by_all = {
            key
            for key in unused_by_all
            if key in unused or not SETTING_FIELDS[key].presentation.applies(experiment)
        }
    return unused_by_all
