import pytest

from gpengine.stats.measures import Measure
from gpengine.stats.verdict import judge
from tests.gpengine.stats.samples import sample

BASELINE = sample({20: 100}, 500)
SOMEWHAT_BETTER = sample({20: 135}, 500)


def test_a_clear_difference_gets_a_verdict_either_way_round():
    better = sample({20: 250}, 500)
    assert judge(BASELINE, better, at_planned_end=False).finding == "better"
    assert judge(better, BASELINE, at_planned_end=False).finding == "worse"


def test_an_early_look_needs_more_evidence_than_the_planned_one():
    assert judge(BASELINE, SOMEWHAT_BETTER, at_planned_end=True).finding == "better"
    early = judge(BASELINE, SOMEWHAT_BETTER, at_planned_end=False)
    assert (early.finding, early.interval.low > 1) == ("inconclusive", True)


def test_a_large_family_needs_more_evidence():
    verdict = judge(BASELINE, SOMEWHAT_BETTER, at_planned_end=True, family_size=170)
    assert (verdict.finding, verdict.interval.low > 1) == ("inconclusive", True)


def test_success_effort_decides_when_one_side_has_no_success():
    verdict = judge(sample({}, 500), BASELINE, at_planned_end=True)
    assert (verdict.finding, verdict.measure) == ("better", Measure.SUCCESS_EFFORT)


def test_final_error_decides_when_neither_has():
    far, near = (sample({}, 40, final_error=[least, least + 2] * 20) for least in (5, 2))
    verdict = judge(far, near, at_planned_end=True)
    assert (verdict.finding, verdict.measure) == ("better", Measure.FINAL_ERROR)


@pytest.mark.parametrize("other", [sample({}, 0), sample({}, 10)])
def test_with_nothing_to_go_on_there_is_no_verdict(other):
    assert judge(sample({}, 10), other, at_planned_end=True).finding == "none"


def test_one_run_a_side_decides_nothing():
    assert judge(sample({}, 1), sample({0: 1}, 1), at_planned_end=False).finding == "inconclusive"
