"""Keeps study files matching their stored experiments after a release changes a default.

A session stores every setting, so a change of default cannot reach it. But a study file that leaves
the key out has to take the value that its stored experiment has.

To change a default, change it on its field and add a line to `CHANGED_DEFAULTS`. If the key is new,
a migration must write the old value into stored experiments.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import attrgetter
from typing import Any, NamedTuple

from gpengine.schema.settings import Settings
from gpengine.settings.common import CommonSettings


class ChangedDefault(NamedTuple):
    """A setting whose default has changed, and a test of which experiments it affects."""

    key: str  # Dotted.
    applies_to: Callable[[CommonSettings], bool]


CHANGED_DEFAULTS = [
    ChangedDefault("problem.solved", lambda experiment: experiment.problem.has_choice_of_rule),
]


def with_defaults_of[Experiment: CommonSettings](
    stored: Experiment, experiment: Experiment
) -> Experiment:
    """Give an experiment the stored one's value of each changed default that it leaves out."""
    for change in _left_to_default(experiment):
        experiment = _with_value(experiment, change.key, attrgetter(change.key)(stored))
    return experiment


def values_in_force(experiment: CommonSettings) -> dict[str, Any]:
    """The experiment's value of each changed default that applies to it, by dotted key."""
    return {
        change.key: attrgetter(change.key)(experiment)
        for change in CHANGED_DEFAULTS
        if change.applies_to(experiment)
    }


def _left_to_default(experiment: CommonSettings) -> Iterator[ChangedDefault]:
    """Yield the changed defaults that apply to an experiment and that it does not set."""
    for change in CHANGED_DEFAULTS:
        *path, last = change.key.split(".")
        is_given = last in reduce(getattr, path, experiment).model_fields_set
        if change.applies_to(experiment) and not is_given:
            yield change


def _with_value[Model: Settings](settings: Model, key: str, value: Any) -> Model:
    """A copy of the settings with a new value at a dotted key."""
    first, _, rest = key.partition(".")
    if rest:
        value = _with_value(getattr(settings, first), rest, value)
    return settings.model_copy(update={first: value})
