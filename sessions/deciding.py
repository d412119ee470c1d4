"""Run until decided: adding runs to a pair until it has a verdict, or reaches its cap."""

from gpengine.stats.verdict import Finding, next_look
from sessions.comparison import compare
from sessions.session import Session


def extend_undecided(session: Session) -> bool:
    """Give each undecided pair its next runs, and say whether any got some.

    A pair is judged only when all its runs are done, so where it stops depends on no timing.
    """
    wanted: dict[str, int] = {}
    for names, race in session.experiments.races.items():
        comparison = compare(session, *names, race.measure, race.analysis)
        if comparison.provisional:
            continue
        if comparison.verdict.finding in (Finding.INCONCLUSIVE, Finding.NONE):
            sides = comparison.baseline, comparison.candidate
            runs = next_look(min(side.saved for side in sides), race.cap)
            for side in sides:
                if runs > wanted.get(side.name, side.saved):
                    wanted[side.name] = runs
    if wanted:
        session.extend(wanted)
    return bool(wanted)
