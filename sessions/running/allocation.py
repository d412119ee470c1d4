"""Defines the allocation interface: rules that give experiments more runs than were planned.

With no such rule, each experiment gets the fixed number of runs in its settings.
"""

from collections.abc import Mapping
from typing import Protocol

from sessions.running.until_decided import UntilDecided
from sessions.session import Session


class Allocation(Protocol):
    """A rule that decides, from the results so far, how many runs some experiments get."""

    def review(self, session: Session) -> Mapping[str, int]:
        """Return the total runs that each of its experiments should have by the next review.

        It must wait until the runs that it asked for are done, so that no result depends on timing.
        """


def active_allocations(session: Session) -> list[Allocation]:
    """Return a rule for each pair that is still being run until decided."""
    races = session.experiments.races
    return [UntilDecided(*names, race) for names, race in races.items() if not race.is_over]


def allocate_runs(session: Session) -> bool:
    """Extend the experiments that some allocation wants more runs of. Return whether any was."""
    totals: dict[str, int] = {}
    for allocation in active_allocations(session):
        for name, runs in allocation.review(session).items():
            if runs > totals.get(name, session.experiments[name].settings.runs):
                totals[name] = runs
    if totals:
        session.extend(totals)
    return bool(totals)
