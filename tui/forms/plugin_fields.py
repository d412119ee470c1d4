"""The form's fields for the plug-ins that are loaded."""

from collections.abc import Iterator
from typing import Any

from gpengine import Experiment
from gpengine.plugins.declaration import LATEST, Kind, loaded_names
from tui.forms.form import FormField, as_text

SECTION = "Plug-ins"
JOINT = "--"  # A field's key cannot hold the dots of a setting's key.


def plugin_fields() -> Iterator[FormField]:
    for role in (Kind.VARIATION, Kind.FITNESS, Kind.STAGING):
        if names := loaded_names(role):
            field = FormField.of(Experiment, str(role))._replace(section=SECTION, completions=names)
            yield field._replace(help=f"{field.help} Loaded: {', '.join(names)}.")
            if role is Kind.VARIATION:
                yield FormField.of(Experiment, "variation_chance")._replace(section=SECTION)
    for name, plugin in LATEST.items():
        section = f"{name}@{plugin.version}, a {plugin.kind}"
        for key, default in plugin.defaults.items():
            label, help = key.replace("_", " ").capitalize(), plugin.origin["help"]
            yield FormField(_key(name, key), label, help, as_text(default), section=section)


def plugin_texts(experiment: Experiment) -> dict[str, Any]:
    return {
        _key(declaration.name, key): value
        for declaration, settings in experiment.plugins
        for key, value in settings
        if value != declaration.defaults[key]
    }


def _key(name: str, setting: str) -> str:
    return JOINT.join(["plugins", name, setting])
