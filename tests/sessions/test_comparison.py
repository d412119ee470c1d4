import pytest

from gpengine import InputError
from sessions import compare
from sessions.wording.verdict_text import describe_verdict, verdict_notes
from tests.sessions.made_up import session_with

A = ("a", 100, 500, {})


def words(candidate, baseline=A):
    comparison = compare(session_with(baseline, candidate), "a", "b")
    return " ".join([describe_verdict(comparison), *verdict_notes(comparison)])


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        (("b", 250, 500, {}), "b needs 3.11x less effort than a (95%: 2."),
        (("b", 25, 500, {}), "b needs 4.35x more effort than a (95%: 2."),
        (("b", 100, 500, {}), "Inconclusive: the effort ratio of b against a is between 0."),
        (("b", 0, 500, {}), "x more success effort than a, at 95%."),
        (("b", 0, 500, {}), "b has no solution in 500 runs"),
        (("b", 5, 500, {}), "E for b rests on under 10 successes."),
        (("b", 50, 100, {"runs": 500}), "Provisional. "),
        (("b", 0, 0, {"runs": 500}), "No verdict"),
        (("b", 99, 500, {"problem": "majority-3"}), "goals differ: even-3-parity against majority"),
    ],
)
def test_verdicts_in_words(candidate, expected):
    assert expected in words(candidate)


def test_with_no_success_at_all_nothing_is_claimed_of_effort():
    assert "says nothing of effort" in words(("b", 0, 50, {}), baseline=("a", 0, 50, {}))


def test_adding_runs_after_a_result_counts_as_watching():
    session = session_with(A, ("b", 145, 500, {}))
    assert compare(session, "a", "b").verdict.finding == "better"
    session.add_runs(["a"], 1)
    comparison = compare(session, "a", "b")
    assert comparison.verdict.finding == "inconclusive"
    assert "excludes 1.00, but allowing for runs added after" in verdict_notes(comparison)[0]


def test_the_family_is_all_who_declare_the_baseline_or_else_all_that_could_have_been_picked():
    declaring = [(name, 1, 5, {"baseline": "a"}) for name in "bc"]
    session = session_with(A, *declaring, ("d", 1, 5, {}), ("e", 1, 5, {}))
    families = [compare(session, *pair).family_size for pair in ("ab", "ac", "ad", "ba")]
    assert families == [2, 2, 4, 10]


@pytest.mark.parametrize(("other", "message"), [("a", "with itself"), ("A", 'did you mean "a"')])
def test_a_pair_must_be_two_known_experiments(other, message):
    with pytest.raises(InputError, match=message):
        compare(session_with(A), "a", other)


def test_final_errors_of_different_goals_give_no_verdict():
    other = ("b", 0, 50, {"problem": "even-6-parity"})
    assert words(other, baseline=("a", 0, 50, {})).startswith("No verdict: the final errors")


def test_runs_that_are_given_up_are_judged_on_success_effort():
    text = words(("b", 300, 500, {"give_up_after": 5}))
    assert "less success effort than a" in text
    assert "E cannot credit giving runs up early" in text
