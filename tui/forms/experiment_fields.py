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
    seed: Seed = setting(
        DEFAULT_SEED,
        "The same seed, name and settings give the same runs. Experiments with different names "
        "are independent, whatever their seeds.",
        Presentation(Section.REPEATING),
    )


class SettingField(NamedTuple):
    path: tuple[str, ...]  # Where a study file has the setting.
    declaration: FieldInfo
    presentation: Presentation


def _declared() -> Iterator[tuple[tuple[str, ...], FieldInfo]]:
    """Within a section, the problem's settings come first, and then the components'."""
    yield ("name",), Experiment.model_fields["name"]
    for model in (ProblemFile, Problem):
        yield from ((("problem", key), field) for key, field in model.model_fields.items())
    for fields in (ComponentSettings.model_fields, Experiment.model_fields, StudySeed.model_fields):
        yield from (((key,), field) for key, field in fields.items())


# By the key of the field. The fields for plug-ins depend on which are loaded, and are not here.
SETTING_FIELDS = {
    "problem" if path == ("problem", "name") else path[-1]: SettingField(path, field, presentation)
    for section in Section
    for path, field in _declared()
    if (presentation := presentation_of(field)).section is section is not Section.PLUGINS
}


def experiment_fields() -> Iterator[FormField]:
    for key, (_, declaration, presentation) in SETTING_FIELDS.items():
        field = FormField.of_declaration(key, declaration, presentation.label)
        yield field._replace(
            when_empty=presentation.when_empty or field.when_empty,
            completions=list(presentation.choices()),
            section=presentation.section or "",
        )


def needless_fields(experiments: Sequence[Experiment]) -> set[str]:
    """The keys of the fields that apply to none of these experiments."""
    needless = set(SETTING_FIELDS)
    for experiment in experiments:
        unused = unused_keys(experiment)
        needless = {
            key
            for key in needless
            if key in unused or not SETTING_FIELDS[key].presentation.applies(experiment)
        }
    return needless
