"""Run until decided: adding runs to a pair until it has a verdict, or reaches its cap."""

from gpengine.stats.verdict import next_look
from sessions.analysis.comparison import compare
from sessions.session import Session


def extend_undecided(session: Session) -> bool:
    """Give each undecided pair its next runs, and say whether any got some.

    A pair is judged only when all its runs are done, so where it stops depends on no timing.
    """
    wanted: dict[str, int] = {}
    for names, race in session.experiments.races.items():
        if race.is_over:
            continue
        comparison = compare(session, *names, race.measure, race.analysis)
        if comparison.provisional:
            continue
        sides = comparison.baseline, comparison.candidate
        done = min(side.saved for side in sides)
        if done >= race.cap or comparison.verdict.answers(race.measure):
            session.set_race(*names, race.model_copy(update={"is_over": True}))
            continue
        for side in sides:
            if (runs := next_look(done, race.cap)) > wanted.get(side.name, side.saved):
                wanted[side.name] = runs
    if wanted:
        session.extend(wanted)
    return bool(wanted)
