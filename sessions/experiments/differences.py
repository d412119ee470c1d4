"""Finds the settings that differ between experiments."""

from collections.abc import Iterator, Sequence
from typing import Any

from gpengine import Experiment
from gpengine.settings.components import REPRESENTATIONS

# These say how an experiment is filed and sampled, not what its runs do.
BOOKKEEPING = {"name", "baseline", "runs", "exact_seed", "provenance", "membership"}


def differing_keys(experiments: Sequence[Experiment]) -> list[str]:
    """Return the top-level settings that differ, apart from those in `BOOKKEEPING`."""
    return [
        key
        for key in Experiment.model_fields
        if key not in BOOKKEEPING
        and len({getattr(experiment, key) for experiment in experiments}) > 1
    ]


def varying_values(experiments: Sequence[Experiment]) -> dict[str, list[Any]]:
    """Return every experiment's value of each setting that varies, by its dotted key.

    The value is None for an experiment that lacks the key. A list of numbers is one value.
    """
    # A representation has defaults of its own, which vary only because it does.
    following = {
        key
        for name in {experiment.representation for experiment in experiments}
        for key in REPRESENTATIONS[name].defaults
        if all(experiment.has_default(key) for experiment in experiments)
    }
    flattened = [
        dict(_flatten(experiment.model_dump(exclude=BOOKKEEPING | following)))
        for experiment in experiments
    ]
    keys = dict.fromkeys(key for settings in flattened for key in settings)
    columns = {key: [settings.get(key) for settings in flattened] for key in keys}
    return {key: column for key, column in columns.items() if len(set(column)) > 1}


def are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if key == "data":  # The problem's name already includes the data's version.
            continue
        if key == "stages":
            value = {str(position): stage for position, stage in enumerate(value)}
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
