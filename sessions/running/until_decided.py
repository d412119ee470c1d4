"""Adds runs to a pair of experiments until it has a verdict, or reaches its cap."""

from collections.abc import Mapping
from dataclasses import dataclass

from gpengine.stats.verdict import next_look
from sessions.analysis.comparison import compare
from sessions.experiments.race import Race
from sessions.session import Session


@dataclass(frozen=True)
class UntilDecided:
    """The `Allocation` that does a sequential test of one pair."""

    baseline: str
    candidate: str
    race: Race

    def review(self, session: Session) -> Mapping[str, int]:
        names, race = (self.baseline, self.candidate), self.race
        comparison = compare(session, *names, race.measure, race.analysis)
        if comparison.provisional:
            return {}
        done = min(comparison.baseline.saved, comparison.candidate.saved)
        if done >= race.cap or comparison.verdict.answers(race.measure):
            session.set_race(*names, race.model_copy(update={"is_over": True}))
            return {}
        return dict.fromkeys(names, next_look(done, race.cap))
