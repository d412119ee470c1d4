"""Errors on shared splits are compared in pairs."""

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_rel

from benchmarks.paired import DESIGNS, draw_on_shared_splits
from benchmarks.pools import false_winners
from gpengine.stats import Outcomes, judge
from gpengine.stats.means import paired_mean_difference
from gpengine.stats.measures import Measure
from gpengine.stats.paired import on_shared_splits
from gpengine.stats.verdict import judge_strata

LUCK = np.random.default_rng(0).lognormal(size=40)


def on_splits(errors, first_split=0):
    runs = len(errors)
    splits = first_split + np.arange(runs)
    return Outcomes([False] * runs, [0] * runs, 1, test_error=errors, splits=splits)


def test_a_small_steady_gain_shows_only_in_pairs():
    gains = np.where(np.arange(40) < 33, 0.99, 1.01)
    paired = judge(on_splits(LUCK), on_splits(LUCK * gains), at_planned_end=True)
    unpaired = judge(on_splits(LUCK), on_splits(LUCK * gains, first_split=40), at_planned_end=True)
    assert (paired.finding, paired.paired_splits) == ("better", 40)
    assert (unpaired.finding, unpaired.paired_splits) == ("inconclusive", 0)
    sign_test, chance = binomtest(33, 40), paired.interval
    assert (chance.low, chance.high) == pytest.approx(tuple(sign_test.proportion_ci()))
    assert (chance.estimate, chance.p_value) == pytest.approx((33 / 40, sign_test.pvalue))


def test_rounding_noise_is_a_tie():
    verdict = judge(on_splits(LUCK), on_splits(LUCK * (1 - 1e-14)), at_planned_end=True)
    assert (verdict.finding, verdict.interval.estimate) == ("inconclusive", 0.5)


def test_only_the_splits_of_both_sides_count():
    verdict = judge(on_splits(LUCK), on_splits(LUCK[:10] / 2), at_planned_end=True)
    assert (verdict.paired_splits, verdict.interval.estimate) == (10, 1)


def test_a_split_is_one_trial_however_many_runs_share_it():
    baseline, candidate = on_splits(LUCK[:5]), on_splits(LUCK[:5] / 2)
    alone = judge(baseline, candidate, at_planned_end=True)
    pool = judge(baseline, Outcomes.pooled([candidate] * 9), at_planned_end=True)
    strata = judge_strata([(baseline, candidate)] * 9, at_planned_end=True)
    assert alone.guarded == pool.guarded == strata.guarded
    assert alone.finding == "inconclusive"


def test_a_pool_with_no_partner_keeps_one_run_for_each_split():
    pool = Outcomes.pooled([on_splits([1, 1, 1, 1]), on_splits([2, 2, 2, 2])])
    _, kept = on_shared_splits(on_splits(LUCK, first_split=9), pool)
    assert sorted(zip(kept.splits, kept.test_error, strict=True)) == [
        (0, 1),
        (1, 2),
        (2, 1),
        (3, 2),
    ]


def test_the_difference_of_means_is_the_paired_t_test():
    other = LUCK + np.random.default_rng(1).normal(0.05, 0.1, 40)
    ours, theirs = paired_mean_difference(LUCK, other), ttest_rel(LUCK, other)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval()))
    assert ours.p_value == pytest.approx(theirs.pvalue)


@pytest.mark.parametrize("design", ["a pair", "a trend in 4 strata, likewise"])
def test_false_winners_are_rare(design):
    rates = false_winners(DESIGNS[design], Measure.TEST_ERROR, 100, 0, draw_on_shared_splits)
    assert rates.max() <= 5 + 2 * 2.2  # The standard error of 100 trials is 2.2.
