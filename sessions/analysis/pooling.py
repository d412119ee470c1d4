"""Finds a session's parameter sweeps, and pools their members' runs."""

from collections.abc import Iterable, Mapping, Sequence

from gpengine.errors import InputError, suggestion
from gpengine.stats import Outcomes
from gpengine.stats.equal_cost import without_errors
from gpengine.stats.options import Cost
from sessions.experiments.sample import Sample
from sessions.experiments.stored import Experiments, StoredExperiment


class Pool(Sample):
    """Several experiments as one sample.

    It has equally many runs of each member, like a variant that picks one of them at random.
    """

    def __init__(self, name: str, members: Sequence[StoredExperiment]) -> None:
        self._name, self.members = name, members
        self.extended = any(member.extended for member in members)

    @property
    def name(self) -> str:
        return self._name

    @property
    def goal(self) -> str:
        return " and ".join(sorted({member.goal for member in self.members}))

    @property
    def finished(self) -> bool:
        return all(member.finished for member in self.members)

    def outcomes(self, cost: Cost | str = Cost.INDIVIDUALS) -> Outcomes:
        pooled = Outcomes.pooled([member.outcomes(cost) for member in self.members])
        has_one_goal = len({member.goal for member in self.members}) == 1
        return pooled if has_one_goal else without_errors(pooled)


def find_sweeps(experiments: Mapping[str, StoredExperiment]) -> dict[str, list[StoredExperiment]]:
    """Return the members of each sweep, by the sweep's name."""
    sweeps: dict[str, list[StoredExperiment]] = {}
    for stored in experiments.values():
        if sweep := stored.settings.sweep:
            sweeps.setdefault(sweep, []).append(stored)
    return sweeps


def folded(experiments: Iterable[StoredExperiment]) -> list[StoredExperiment | Pool]:
    """Return the experiments with each sweep as one pool, in the place of its first member."""
    groups: dict[tuple[str, bool], list[StoredExperiment]] = {}
    for stored in experiments:
        sweep = stored.settings.sweep
        groups.setdefault((sweep or stored.name, bool(sweep)), []).append(stored)
    return [
        Pool(f"{name} [{len(members)}]", members) if is_sweep else members[0]
        for (name, is_sweep), members in groups.items()
    ]


def named(experiments: Experiments, names: Iterable[str]) -> list[str]:
    """Return the experiments' names, with each sweep's name expanded to those of its members."""
    sweeps = find_sweeps(experiments)
    found: list[str] = []
    for name in names:
        is_sweep = name in sweeps and name not in experiments
        members = sweeps[name] if is_sweep else [experiments[name]]
        found += (member.name for member in members)
    return list(dict.fromkeys(found))


def sweep_members(experiments: Experiments, name: str) -> list[StoredExperiment]:
    if name not in (sweeps := find_sweeps(experiments)):
        raise InputError(f'there is no sweep "{name}"{suggestion(name, sweeps)}')
    return sweeps[name]
