"""Arranges experiments as methods by problems, and labels them by what differs."""

from collections import Counter
from collections.abc import Collection, Iterable

from sessions.experiments.descriptions import variant_parts
from sessions.experiments.differences import differing_keys
from sessions.experiments.stored import StoredExperiment

Grid = dict[str, dict[str, StoredExperiment]]  # By variant and goal.


def variants_by_goal(experiments: Collection[StoredExperiment]) -> Grid:
    """Arrange experiments by variant and goal. Variants are named by what they do not all share."""
    grid: Grid = {}
    setups = [stored.settings for stored in experiments]
    # The defaults of these follow from the goal.
    varied = set(differing_keys(setups)) - {"functions", "constants", "plugins", "variation_chance"}
    parts = [variant_parts(setup, also=varied) for setup in setups]
    shared = set(parts[0]).intersection(*parts)
    for stored, own_parts in zip(experiments, parts, strict=True):
        variant = ", ".join(part for part in own_parts if part not in shared)
        variant = variant or ", ".join(own_parts) or "standard GP"
        if stored.is_imported and (member := stored.settings.sweep_member):
            variant = member.method  # Its settings say nothing of it.
        if stored.goal in grid.get(variant, ()):
            variant += f" ({stored.name})"
        grid.setdefault(variant, {})[stored.goal] = stored
    return grid


def goals_in(grid: Grid) -> list[str]:
    return list(dict.fromkeys(goal for row in grid.values() for goal in row))


def methods_by_goal(experiments: Collection[StoredExperiment]) -> Grid:
    """Like `variants_by_goal`, but where sweeps go over problems, their members name the methods.

    Other experiments, such as confirmations, are then left out.
    """
    grid: Grid = {}
    for stored in experiments:
        if (member := stored.settings.sweep_member) and member.problem_keys:
            grid.setdefault(member.method, {}).setdefault(stored.goal, stored)
    if grid:
        return grid
    variants = variants_by_goal(experiments)
    named = {_shared_name(row.values()) or variant: row for variant, row in variants.items()}
    return named if len(named) == len(variants) else variants


def _shared_name(experiments: Collection[StoredExperiment]) -> str:
    """The name of a lone experiment, or of the sweep that they all belong to, if there is one."""
    first, *others = experiments
    sweeps = {stored.settings.sweep or "" for stored in experiments}
    return first.name if not others else sweeps.pop() if len(sweeps) == 1 else ""


def problem_labels(experiments: Iterable[StoredExperiment]) -> dict[str, str]:
    """A short label for each goal. Goals that would look the same are written out."""
    labels = {}
    for stored in experiments:
        member = stored.settings.sweep_member
        imported = dict(member.values).get("problem") if member and stored.is_imported else None
        labels[stored.goal] = imported or stored.settings.problem.name.partition("@")[0]
    uses = Counter(labels.values())
    return {goal: label if uses[label] == 1 else goal for goal, label in labels.items()}


def short_labels(experiments: Collection[StoredExperiment]) -> dict[str, str]:
    """A label for each name, without the swept values that these experiments all share."""
    members = {stored.name: stored.settings.sweep_member for stored in experiments}
    values = [value for member in members.values() if member for value in member.values]
    keys = Counter(key for key, _ in values)
    shared = {key for (key, _), uses in Counter(values).items() if 1 < uses == keys[key]}
    labels = {
        name: it.without(shared).name if it and shared else name for name, it in members.items()
    }
    return labels if len(set(labels.values())) == len(labels) else {name: name for name in labels}
