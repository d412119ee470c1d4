"""Expands a parameter sweep into an experiment for each combination of the swept values."""

import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cached_property
from itertools import chain, islice, product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from gpengine import limits
from gpengine.errors import InputError
from gpengine.settings.common import tidy_name
from gpengine.settings.membership import Membership, key_ending
from sessions.readers.text import prefix_errors
from sessions.studies.problem_sets import expand_problems

MAX_KEYS = 50  # No more would fit into a member's name.


class Member(NamedTuple):
    """One experiment of a sweep, before its settings are validated."""

    name: str
    labels: dict[str, str]  # The value of each swept key, as the name shows it.
    settings: dict[str, Any]


class Value(NamedTuple):
    """One value of one swept key."""

    key: str
    label: str
    value: Any


Axis = list[tuple[Value, ...]]  # Its steps. Coupled keys have a value each at every step.


class Sweep:
    """One `[[experiment]]` entry of a study file, and the members that it stands for.

    An entry with nothing swept has one member, under its own name. Its files are in `folder`.
    """

    def __init__(self, table: dict[str, Any], folder: Path = Path()) -> None:
        self._name = table["name"]
        self._settings = {key: table[key] for key in table if key not in ("sweep", "problems")}
        lists = table.get("sweep", {})
        if not isinstance(lists, dict):
            raise self._error("must be a table, such as { tournament = [3, 7] }")
        self._axes = [self._axis(*entry) for entry in islice(_dotted(lists), MAX_KEYS + 1)]
        if "problems" in table:
            self._axes.append(self._problem_axis(table["problems"], folder))
        self._keys = [value.key for axis in self._axes for value in axis[0]]
        if len(self._keys) > MAX_KEYS:
            raise self._error(f"has more than the limit of {MAX_KEYS} keys")
        if repeated := [key for key in self._keys if self._keys.count(key) > 1]:
            raise self._error(f'"{repeated[0]}" is swept twice')
        self._indexes: dict[tuple[str, ...], dict[tuple[str, ...], list[Member]]] = {}

    @property
    def count(self) -> int:
        """The number of members, without making them."""
        return prod(map(len, self._axes))

    @property
    def total_values(self) -> int:
        """How many values the settings of all its members have together."""
        count = self.count
        swept = (
            _count_values([value.value for step in axis for value in step]) * (count // len(axis))
            for axis in self._axes
        )
        return count * _count_values(self._settings) + sum(swept)

    @cached_property
    def members(self) -> list[Member]:
        return [self._member(list(chain(*steps))) for steps in product(*self._axes)]

    def matching(self, other: Member) -> list[Member]:
        """The members that agree with the other on every key that both sweep."""
        shared = tuple(key for key in self._keys if key in other.labels)
        if shared not in self._indexes:
            index = self._indexes[shared] = {}
            for member in self.members:
                index.setdefault(tuple(member.labels[key] for key in shared), []).append(member)
        return self._indexes[shared].get(tuple(other.labels[key] for key in shared), [])

    def _axis(self, heading: str, values: Any) -> Axis:
        """Keys with commas between them are coupled, and each step lists a value for each."""
        keys = [key.strip() for key in heading.split(",")]
        if fixed := {"name", "baseline", "problems"}.intersection(keys):
            raise self._error(f'"{min(fixed)}" cannot be swept')
        if not isinstance(values, list) or not values:
            raise self._error(f'"{heading}" must be a list of values')
        if len(set(map(value_label, values))) < len(values):
            raise self._error(f'"{heading}" lists a value twice')
        steps = [[value] for value in values] if len(keys) == 1 else values
        if not all(isinstance(step, list) and len(step) == len(keys) for step in steps):
            raise self._error(f'"{heading}" must be a list of lists, of {len(keys)} values each')
        return [
            tuple(Value(key, value_label(it), it) for key, it in zip(keys, step, strict=True))
            for step in steps
        ]

    def _problem_axis(self, entries: Any, folder: Path) -> Axis:
        """What a `problem` table beside `problems` sets, such as the target, applies to each."""
        shared = self._settings.get("problem", {})
        with prefix_errors(f'experiment "{self._name}": problems'):
            if not isinstance(shared, dict) or shared.keys() & {"name", "file"}:
                raise InputError("cannot go with a problem that has a name or a file")
            problems = expand_problems(entries, folder)
        return [(Value("problem", label, shared | table),) for label, table in problems.items()]

    def _member(self, values: list[Value]) -> Member:
        labels = {key: label for key, label, _ in values}
        membership = Membership(sweep=self._name, values=tuple(labels.items())) if labels else None
        name = membership.name if membership else self._name
        if membership and len(tidy_name(name)) > limits.NAME_LENGTH:
            raise self._error(
                f"makes a name of {len(name):,} characters; the limit is {limits.NAME_LENGTH}"
            )
        settings = deepcopy(self._settings)
        for key, _, value in sorted(values, key=lambda it: len(it.key)):  # A whole, then its parts.
            self._assign(settings, key, deepcopy(value))
        return Member(
            name, labels, settings | ({"name": name, "membership": membership} if labels else {})
        )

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
