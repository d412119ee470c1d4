"""Which settings differ between experiments."""

from collections.abc import Iterator, Sequence
from typing import Any

from gpengine import Experiment

# These say how an experiment is filed and sampled, not what its runs do.
BOOKKEEPING = {"name", "baseline", "runs", "exact_seed", "provenance", "membership"}


def differing_keys(experiments: Sequence[Experiment]) -> list[str]:
    return [
        key
        for key in Experiment.model_fields
        if key not in BOOKKEEPING and len({getattr(each, key) for each in experiments}) > 1
    ]


def varying_values(experiments: Sequence[Experiment]) -> dict[str, list[Any]]:
    """By dotted key, each one's value, or None if it has none. A list of numbers is one value."""
    leaves = [dict(_leaves(each.model_dump(exclude=BOOKKEEPING))) for each in experiments]
    keys = dict.fromkeys(key for each in leaves for key in each)
    columns = {key: [each.get(key) for each in leaves] for key in keys}
    return {key: column for key, column in columns.items() if len(set(column)) > 1}


def are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(each, int | float) and not isinstance(each, bool) for each in values)


def _leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if key == "data":  # The problem's name has its version.
            continue
        if key == "stages":
            value = {str(position): stage for position, stage in enumerate(value)}
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
