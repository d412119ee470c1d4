"""Defines the allocation interface: rules that give experiments more runs than were planned.

With no such rule, each experiment gets the fixed number of runs in its settings.
"""

from collections.abc import Mapping
from typing import Protocol

from sessions.running.tuning import Tuner
from sessions.running.until_decided import UntilDecided
from sessions.session import Session


class Allocation(Protocol):
    """A rule that decides, from the results so far, how many runs some experiments get."""

    def review(self, session: Session) -> Mapping[str, int]:
        """Return the total runs that each of its experiments should have by the next review.

        It must wait until the runs that it asked for are done, so that no result depends on timing.
        """


def active_allocations(session: Session) -> list[Allocation]:
    """Return a rule for each pair being run until decided, and each sweep being tuned."""
    races, tunings = session.experiments.races, session.experiments.tunings
    return [
        *(UntilDecided(*names, race) for names, race in races.items() if not race.is_over),
        *(Tuner(sweep) for sweep, state in tunings.items() if not state.ending),
    ]


def allocate_runs(session: Session) -> bool:
    """Let each allocation add the runs or experiments that it wants. Return whether any did."""
    experiments_before = len(session.experiments)
    totals: dict[str, int] = {}
    for allocation in active_allocations(session):
        for name, runs in allocation.review(session).items():
            if runs > totals.get(name, session.experiments[name].settings.runs):
                totals[name] = runs
    if totals:
        session.extend(totals)
    return bool(totals) or len(session.experiments) > experiments_before
