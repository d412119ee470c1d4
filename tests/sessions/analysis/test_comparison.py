import re

import pytest

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import compare
from sessions.reports.summary import report_document
from sessions.reports.verdicts import verdicts_document
from sessions.wording.verdicts import describe_verdict, verdict_notes
from tests.sessions.made_up import session_with

A = ("a", 100, 500, {})


def words(candidate, baseline=A, measure="success_effort_ratio"):
    comparison = compare(session_with(baseline, candidate), "a", "b", measure)
    return " ".join([describe_verdict(comparison), *verdict_notes(comparison)])


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        (("b", 250, 500, {}), "b needs 2.94x less success effort than a (95%: 2."),
        (("b", 25, 500, {}), "b needs 4.30x more success effort than a (95%: 2."),
        (
            ("b", 100, 500, {}),
            "Inconclusive: the success-effort ratio of b against a is between 0.",
        ),
        (("b", 0, 500, {}), "x more success effort than a, at 95%."),
        (("b", 0, 500, {}), "b has no solution in 500 runs"),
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
    session = session_with(A, ("b", 135, 500, {}))
    assert compare(session, "a", "b").verdict.finding == "better"
    session.add_runs(["a"], 1)
    comparison = compare(session, "a", "b")
    assert comparison.verdict.finding == "inconclusive"
    assert (
        "excludes 1, but the verdict and its limits allow for runs added"
        in verdict_notes(comparison)[0]
    )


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
    text = words(("b", 300, 500, {"give_up_after": 5}), measure="effort_ratio")
    assert "less success effort than a" in text
    assert "E cannot credit giving runs up early" in text


def test_the_effort_ratio_can_be_chosen():
    assert "b needs 3.11x less effort than a" in words(("b", 250, 500, {}), measure="effort_ratio")
    assert "E for b rests on under 10" in words(("b", 5, 500, {}), measure="effort_ratio")


def test_a_sentence_quotes_the_limits_that_the_verdict_rests_on():
    others = [(f"other {n}", 1, 5, {"baseline": "a"}) for n in range(50)]
    session = session_with(A, ("b", 250, 500, {"baseline": "a"}), *others)
    comparison = compare(session, "a", "b")
    verdict, [record] = comparison.verdict, verdicts_document([comparison]).records
    quoted = re.search(r"95%: ([\d.]+)x to ([\d.]+)x", record["sentence"]).groups()
    least = float(re.search(r"at least ([\d.]+)x", record["one_sided"])[1])
    assert list(map(float, quoted)) == pytest.approx(
        [verdict.guarded.low, verdict.guarded.high], 0.005
    )
    assert least <= verdict.guarded.low < 0.9 * verdict.interval.low


def test_the_effort_ratio_stands_beside_the_verdict_and_is_said_to_disagree():
    # Failures that go on for long cost success effort dear, and cost E nothing.
    session = session_with(A, ("b", 150, 500, {"generations": 100}))
    comparison = compare(session, "a", "b")
    document = verdicts_document([comparison])
    [record] = document.records
    assert record["success_effort_ratio"]["high"] < 1 < record["effort_ratio"]["estimate"]
    assert document.tables[0].columns[-3:-1] == ["Success-effort ratio", "Effort ratio"]
    assert "point opposite ways" in " ".join(verdict_notes(comparison))
    assert "opposite" not in words(("b", 250, 500, {}))


def test_an_experiment_with_no_runs_has_no_figures():
    session = session_with(A, ("b", 0, 0, {"runs": 500}))
    document = report_document(session.experiments, Analysis())
    assert set(document.tables[0].rows[1][2:]) == {"–"}
    assert document.records[1]["effort"]["low"] == document.records[1]["success_effort"]["low"] == 0
    [row] = verdicts_document([compare(session, "a", "b")]).tables[0].rows
    assert row[-3:] == ["–", "–", "none"]


def test_a_lower_limit_that_only_more_runs_can_raise_is_marked():
    few, many = (
        report_document(session_with(("a", runs // 10, runs, {})).experiments, Analysis())
        for runs in (20, 2000)
    )
    assert few.records[0]["effort"]["low"] == pytest.approx(1.25 * 100 * 20, 0.01)
    assert "‡ E has its lower limit set by the number of runs." in few.notes
    assert "‡" not in " ".join(many.notes)
