"""Keeps study files matching their stored experiments after a release changes a default.

A session stores every setting, so a change of default cannot reach it. But a study file that leaves
the key out has to take the value that its stored experiment has.

To change a default, change it on its field and add a line to `CHANGED_DEFAULTS`. If the key is new,
a migration must write the old value into stored experiments.
"""

from collections.abc import Callable
from functools import reduce
from operator import attrgetter
from typing import Any, NamedTuple

from gpengine.problems.problem import Problem
from gpengine.settings.common import CommonSettings


class ChangedDefault(NamedTuple):
    """A setting whose default has changed, and a test of which experiments it affects."""

    key: str  # Dotted.
    applies_to: Callable[[Problem], bool]


CHANGED_DEFAULTS = [
    ChangedDefault("representation", lambda problem: problem.definition.has_rows),
    ChangedDefault("problem.solved", lambda problem: problem.has_choice_of_rule),
    ChangedDefault("problem.test_share", lambda problem: problem.definition.has_rows),
    ChangedDefault("problem.split_seed", lambda problem: problem.test_share > 0),
]


def changed_keys(experiment: CommonSettings) -> list[str]:
    """The dotted keys of the changed defaults that apply to an experiment."""
    return [change.key for change in CHANGED_DEFAULTS if change.applies_to(experiment.problem)]


def defaults_of(stored: CommonSettings, experiment: CommonSettings) -> dict[str, Any]:
    """The stored experiment's values, where they differ from changed defaults that are left out."""
    return {
        key: attrgetter(key)(stored)
        for key in changed_keys(experiment)
        if not is_given(experiment, key) and attrgetter(key)(stored) != attrgetter(key)(experiment)
    }


def is_given(experiment: CommonSettings, key: str) -> bool:
    *path, last = key.split(".")
    return last in reduce(getattr, path, experiment).model_fields_set
