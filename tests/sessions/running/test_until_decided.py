from pathlib import Path

import pytest

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Aims, Race, Session, compare, plan, run
from sessions.wording.verdicts import describe_verdict, verdict_notes
from tests.helpers import finished_session, small
from tests.sessions.made_up import session_with

PATH = Path("s.gpsession")


def decide(candidate, race, workers=None, path=PATH):
    with Session.write(finished_session(path, small("a", runs=10), candidate)) as session:
        session.set_race("a", "b", race)
    with Session.write(path) as session:
        run(session, workers)
    with Session.read(path) as session:
        return compare(session, "a", "b")


def test_a_pair_runs_until_one_is_better_and_stops_at_the_same_place_each_time():
    drifting = small("b", runs=10, tournament=2)
    one, two = (decide(drifting, Race(), workers, Path(f"{workers}")) for workers in (1, 2))
    assert one.verdict.finding == "worse"
    assert 10 < one.baseline.saved == one.candidate.saved == two.candidate.saved < 1000


def test_or_until_they_are_equivalent():
    comparison = decide(small("b", runs=30), Race(analysis=Analysis(margin=3)))
    assert describe_verdict(comparison).startswith("Equivalent within 3x: ")


def test_or_until_the_cap():
    comparison = decide(small("b", runs=10), Race(cap=75))
    assert (comparison.verdict.finding, comparison.baseline.saved) == ("inconclusive", 75)
    assert "It reached its cap of 75 runs a side." in verdict_notes(comparison)


def test_a_plan_counts_the_runs_still_needed_and_their_time():
    with Session.write(
        finished_session(PATH, small("a", runs=100), small("b", runs=200))
    ) as session:
        pair = plan(session, ["a", "b"], Aims(precision=1.3, detect=1.3), workers=4)
        easier = plan(session, ["a", "b"], Aims(precision=900, detect=3))
        paces = [each.runs["cpu_seconds"].mean() for each in session.experiments.values()]
    need = pair.for_precision
    assert need.more == 2 * need.runs - 300
    assert need.seconds == pytest.approx(
        ((need.runs - 100) * paces[0] + (need.runs - 200) * paces[1]) / 4
    )
    assert easier.for_precision.more == 0
    assert easier.to_detect.runs < pair.to_detect.runs


def test_a_plan_needs_a_success():
    with pytest.raises(InputError, match='"a" has no success yet'):
        plan(session_with(("a", 0, 9, {})), ["a"], Aims())


def test_a_difference_in_final_error_does_not_end_a_question_of_effort():
    hard = {"problem": "even-6-parity", "runs": 40}
    with Session.in_memory() as session:
        session.add([small("a", **hard), small("b", search="random", **hard)])
        session.set_race("a", "b", Race(cap=90))
        run(session)
        comparison = compare(session, "a", "b")
    assert (comparison.verdict.finding, comparison.verdict.measure) == ("worse", "final_error")
    assert comparison.candidate.saved == 90


def test_a_decided_pair_stays_put_when_its_family_grows():
    runs = decide(small("b", runs=10, tournament=2), Race()).candidate.saved
    with Session.write(PATH) as session:
        session.add(small(f"other {n}", runs=1) for n in range(200))
        run(session)
        comparison = compare(session, "a", "b")
    assert (comparison.verdict.finding, comparison.candidate.saved) == ("inconclusive", runs)
