"""The experiment form's fields for the plug-ins that are loaded."""

from collections.abc import Iterator
from typing import Any

from gpengine import Experiment
from gpengine.plugins.declaration import LATEST_VERSIONS, Kind, loaded_names
from tui.forms.form import FormField, field_text

SECTION = "Plug-ins"
KEY_SEPARATOR = "--"  # A field's key cannot hold the dots of a setting's key.


def plugin_fields() -> Iterator[FormField]:
    """Yield the fields that choose plug-ins, and then a field for each plug-in's settings."""
    for kind in (Kind.VARIATION, Kind.FITNESS, Kind.STAGING):
        if names := loaded_names(kind):
            field = FormField.of(Experiment, str(kind))._replace(section=SECTION, completions=names)
            yield field._replace(help=f"{field.help} Loaded: {', '.join(names)}.")
            if kind is Kind.VARIATION:
                yield FormField.of(Experiment, "variation_chance")._replace(section=SECTION)
    for name, plugin in LATEST_VERSIONS.items():
        section = f"{name}@{plugin.version}, a {plugin.kind}"
        for key, default in plugin.defaults.items():
            label, help = key.replace("_", " ").capitalize(), plugin.origin["help"]
            yield FormField(_key(name, key), label, help, field_text(default), section=section)


def plugin_texts(experiment: Experiment) -> dict[str, Any]:
    """The experiment's plug-in settings that differ from their defaults, by field key."""
    return {
        _key(declaration.name, key): value
        for declaration, settings in experiment.plugins
        for key, value in settings
        if value != declaration.defaults[key]
    }


def _key(name: str, setting: str) -> str:
    return KEY_SEPARATOR.join(["plugins", name, setting])
