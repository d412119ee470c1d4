"""Gathers every component's settings, and finds the components that an experiment has chosen."""

from typing import Any

from pydantic import create_model

from gpengine.components.component import Component
from gpengine.representations.base import Representation
from gpengine.schema.settings import Settings
from gpengine.search.base import Search
from gpengine.search.fitness import Fitness
from gpengine.search.selection.base import Selection

REPRESENTATIONS = Representation.implementations()
SEARCHES = Search.implementations()
SELECTIONS = Selection.implementations()

_EVERY_COMPONENT: list[type[Component]] = [
    *SEARCHES.values(),
    *SELECTIONS.values(),
    Fitness,
    *(representation.variation for representation in REPRESENTATIONS.values()),
    *REPRESENTATIONS.values(),
]


def _gather_fields() -> dict[str, Any]:
    """Collect the fields of all components, and refuse a key that two of them declare.

    Components share a setting by inheriting it.
    """
    fields: dict[str, Any] = {}
    for component in _EVERY_COMPONENT:
        for key, field in component.model_fields.items():
            _, first = fields.setdefault(key, (field.annotation, field))
            if first.description != field.description:
                raise TypeError(f'{component.__name__} declares "{key}", which is taken')
    return fields


ComponentSettings: Any = create_model("ComponentSettings", __base__=Settings, **_gather_fields())


def chosen_components(experiment: Any) -> list[type[Component]]:
    """The components in use. A plug-in's selection has none of its own."""
    representation, search = REPRESENTATIONS[experiment.representation], SEARCHES[experiment.search]
    if not search.breeds:
        return [representation, search]
    chosen: list[type[Component]] = [representation, search, representation.variation]
    if "selection" not in search.model_fields:  # It chooses parents in its own way.
        return chosen
    selection = SELECTIONS.get(experiment.selection)
    if selection:
        chosen.append(selection)
    if not (selection and selection.reads_case_errors):
        chosen.append(Fitness)
    return chosen


def unused_keys(experiment: Any) -> list[str]:
    """The keys of the settings that none of an experiment's chosen components reads."""
    used = {key for component in chosen_components(experiment) for key in component.model_fields}
    return [key for key in ComponentSettings.model_fields if key not in used]
