"""Expands a parameter sweep into an experiment for each combination of the swept values."""

import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cached_property
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from gpengine import limits
from gpengine.errors import InputError
from gpengine.settings.common import tidy_name
from gpengine.settings.membership import Membership, key_ending

MAX_KEYS = 50  # No more would fit into a member's name.


class Member(NamedTuple):
    """One experiment of a sweep, before its settings are validated."""

    name: str
    labels: dict[str, str]  # The value of each swept key, as the name shows it.
    settings: dict[str, Any]


class Sweep:
    """One `[[experiment]]` entry of a study file, and the members that it stands for.

    An entry with nothing swept has one member, under its own name.
    """

    def __init__(self, table: dict[str, Any]) -> None:
        self._name = table["name"]
        self._settings = {key: value for key, value in table.items() if key != "sweep"}
        lists = table.get("sweep", {})
        if not isinstance(lists, dict):
            raise self._error("must be a table, such as { tournament = [3, 7] }")
        self._lists = dict(islice(_dotted(lists), MAX_KEYS + 1))
        if len(self._lists) > MAX_KEYS:
            raise self._error(f"has more than the limit of {MAX_KEYS} keys")
        for key, values in self._lists.items():
            if key in ("name", "baseline"):
                raise self._error(f'"{key}" cannot be swept')
            if not isinstance(values, list) or not values:
                raise self._error(f'"{key}" must be a list of values')
            if len(set(map(value_label, values))) < len(values):
                raise self._error(f'"{key}" lists a value twice')
        self._indexes: dict[tuple[str, ...], dict[tuple[str, ...], list[Member]]] = {}

    @property
    def count(self) -> int:
        """The number of members, without making them."""
        return prod(map(len, self._lists.values()))

    @property
    def total_values(self) -> int:
        """How many values the settings of all its members have together."""
        count = self.count
        swept = (_count_values(values) * (count // len(values)) for values in self._lists.values())
        return count * _count_values(self._settings) + sum(swept)

    @cached_property
    def members(self) -> list[Member]:
        return [
            self._member(dict(zip(self._lists, values, strict=True)))
            for values in product(*self._lists.values())
        ]

    def matching(self, other: Member) -> list[Member]:
        """The members that agree with the other on every key that both sweep."""
        shared = tuple(key for key in self._lists if key in other.labels)
        if shared not in self._indexes:
            index = self._indexes[shared] = {}
            for member in self.members:
                index.setdefault(tuple(member.labels[key] for key in shared), []).append(member)
        return self._indexes[shared].get(tuple(other.labels[key] for key in shared), [])

    def _member(self, values: dict[str, Any]) -> Member:
        labels = {key: value_label(value) for key, value in values.items()}
        membership = Membership(sweep=self._name, values=tuple(labels.items())) if labels else None
        name = membership.name if membership else self._name
        if membership and len(tidy_name(name)) > limits.NAME_LENGTH:
            raise self._error(
                f"makes a name of {len(name):,} characters; the limit is {limits.NAME_LENGTH}"
            )
        settings = deepcopy(self._settings)
        for key in sorted(values, key=len):  # A whole setting before its parts.
            self._assign(settings, key, deepcopy(values[key]))
        return Member(name, labels, settings | {"name": name, "membership": membership})

    def _assign(self, settings: dict[str, Any], key: str, value: Any) -> None:
        path = key.split(".")[:-1]
        problem = settings.get("problem")
        if path == ["problem"] and not isinstance(problem, dict):
            settings["problem"] = {"name": problem} if problem else {}
        if path[:1] == ["plugins"] and path[1:] and isinstance(settings.get("plugins", {}), dict):
            settings.setdefault("plugins", {}).setdefault(path[1], {})
        try:
            assign(settings, key, value)
        except LookupError, TypeError, ValueError:
            raise self._error(f'"{key}" is not among the settings of this experiment') from None

    def _error(self, message: str) -> InputError:
        return InputError(f'experiment "{self._name}": sweep: {message}')


def paired_baseline(member: Member, sweeps: Mapping[str, Sweep]) -> Any:
    """The member's baseline, with the name of a sweep resolved to one of its members."""
    baseline = member.settings.get("baseline")
    if isinstance(baseline, str) and baseline in sweeps:
        matches = sweeps[baseline].matching(member)
        if len(matches) != 1:
            raise InputError(
                f'experiment "{member.name}": baseline: {len(matches)} members of "{baseline}" '
                f"agree with it on the keys that both sweep; sweep alike, or name one, such as "
                f'"{sweeps[baseline].members[0].name}"'
            )
        baseline = matches[0].name
    # A baseline given in [defaults], or to a whole sweep, reaches the baseline itself too.
    return None if baseline == member.name else baseline


def assign(settings: dict[str, Any], key: str, value: Any) -> None:
    """Set the value at a dotted key, such as `stages.0.cases`."""
    *path, last = key.split(".")
    parent: Any = settings
    for part in path:
        parent = parent[int(part) if isinstance(parent, list) else part]
    parent[int(last) if isinstance(parent, list) else last] = value


def _count_values(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return max(1, sum(map(_count_values, value))) if isinstance(value, list) else 1


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads a dotted key without quotes as nested tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def key_name(key: str) -> str:
    """Return a dotted key as words: `stages.0.cases` becomes "stage 1 cases"."""
    if key.startswith("stages."):
        return f"stage {int(key.split('.')[1]) + 1} {key_ending(key)}"
    return key_ending(key).replace("_", " ")


def value_label(value: Any) -> str:
    """Return a swept value as it is shown in a member's name."""
    return json.dumps(value, separators=(",", "="), default=str).replace('"', "")
