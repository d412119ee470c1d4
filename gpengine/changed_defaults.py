"""Defaults that a release has changed, and how stored experiments keep the old ones.

A session stores every setting, so a change of default cannot reach it, with two exceptions that
are handled here. Settings that were stored before a key existed do not have it. And a study file
that leaves a key out has to go on matching the experiments that it made.

To change a default, change it on its field and add a line to `CHANGED_DEFAULTS`.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import attrgetter
from typing import Any, NamedTuple

from gpengine.goal import SuccessRule
from gpengine.settings import Settings
lazy from gpengine.experiment import Experiment


class ChangedDefault(NamedTuple):
    key: str  # Dotted.
    old_value: Any  # What was in force before the key was stored.
    applies_to: Callable[[Experiment], bool]


CHANGED_DEFAULTS = [
    ChangedDefault("problem.solved", SuccessRule.HITS, lambda it: it.problem.has_choice_of_rule),
]


def with_old_defaults(experiment: Experiment) -> Experiment:
    """Give settings that were read from a session the old value of each key that they lack."""
    for change in _left_to_default(experiment):
        experiment = _with_value(experiment, change.key, change.old_value)
    return experiment


def with_defaults_of(stored: Experiment, experiment: Experiment) -> Experiment:
    """Give an experiment the stored one's value of each changed default that it leaves out."""
    for change in _left_to_default(experiment):
        experiment = _with_value(experiment, change.key, attrgetter(change.key)(stored))
    return experiment


def values_in_force(experiment: Experiment) -> dict[str, Any]:
    """The experiment's value of each changed default that applies to it, by dotted key."""
    return {
        change.key: attrgetter(change.key)(experiment)
        for change in CHANGED_DEFAULTS
        if change.applies_to(experiment)
    }


def _left_to_default(experiment: Experiment) -> Iterator[ChangedDefault]:
    for change in CHANGED_DEFAULTS:
        *path, last = change.key.split(".")
        is_given = last in reduce(getattr, path, experiment).model_fields_set
        if change.applies_to(experiment) and not is_given:
            yield change


def _with_value[Model: Settings](settings: Model, key: str, value: Any) -> Model:
    first, _, rest = key.partition(".")
    if rest:
        value = _with_value(getattr(settings, first), rest, value)
    return settings.model_copy(update={first: value})
