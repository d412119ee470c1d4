import subprocess
import sys
from math import exp, hypot, inf, log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gpengine import InputError
from gpengine.stats import (
    Outcomes,
    chance_of_lower,
    computational_effort,
    efficiency_ratio,
    effort_ratio,
    runs_needed,
    success_effort,
    success_effort_ratio,
    success_proportion,
)
from tests.gpengine.stats.samples import sample

RATIOS = [effort_ratio, success_effort_ratio, efficiency_ratio]
outcomes = st.lists(st.tuples(st.booleans(), st.integers(0, 50)), max_size=40).map(
    lambda runs: Outcomes([s for s, _ in runs], [g if s else 50 for s, g in runs], 500)
)


def limits(interval):
    return interval.low, interval.high


def needed(p):
    return 1 if p >= 0.99 else log(0.01) / log(1 - p)


def test_wilson_limits_are_newcombes():
    assert limits(success_proportion(sample({3: 81}, 263))) == pytest.approx((0.2553, 0.3662), 2e-4)
    assert limits(success_proportion(sample({}, 100))) == pytest.approx((0, 0.036995), 1e-4)


def test_success_proportion_counts_runs_solved_by_a_generation():
    runs = sample({0: 1, 5: 2, 6: 3}, 10)
    assert [success_proportion(runs, g).estimate for g in (0, 4, 5, 50)] == [0.1, 0.1, 0.3, 0.6]
    assert runs.successes_by_generation(7).tolist() == [1, 1, 1, 1, 1, 3, 6, 6]


def test_runs_needed_is_not_rounded_and_is_never_below_one():
    assert runs_needed([0, 0.5, 0.99, 1]).tolist() == pytest.approx([inf, 6.643856, 1, 1])


def test_effort_of_figure_8_3():
    effort = computational_effort(sample({4: 491, 7: 9}, 500))
    assert (effort.generation, effort.successes, effort.runs) == (4, 491, 500)
    assert effort.estimate == pytest.approx(2865.78, abs=0.01)


def test_effort_of_table_3_21():
    solved_by = np.round(2e5 * stats.norm.cdf((np.arange(1001) - 150) / 50)).astype(int)
    runs = sample(dict(enumerate(np.diff(solved_by, prepend=0))), 10**6, 1000, population=1)
    effort = computational_effort(runs)
    assert (effort.generation, round(effort.estimate)) == (211, 4988)


def test_the_earliest_generation_wins_a_tie():
    # Twice the cost, and the chance of failing squared.
    assert computational_effort(sample({0: 2, 1: 1}, 4)).generation == 0


def test_robust_limits_follow_their_recipe():
    solved_by = {2: 3, 9: 20, 14: 31, 40: 35}
    effort = computational_effort(sample({2: 3, 9: 17, 14: 11, 40: 4}, 100), method="robust")
    lows = [
        500 * (g + 1) * needed(stats.beta.isf(0.025, k + 1, 100 - k)) for g, k in solved_by.items()
    ]
    highs = [
        500 * (g + 1) * needed(stats.beta.ppf(0.025 / 4, k, 101 - k)) for g, k in solved_by.items()
    ]
    assert effort.generation == 14
    assert limits(effort) == pytest.approx((min(lows[2:]), min(highs)))


def test_effort_follows_the_given_costs():
    runs = Outcomes([1, 1, 0, 0], [9, 4, 50, 50], 100, cost=[600, 500, 4000, 4000])
    effort = computational_effort(runs)
    assert (effort.estimate, effort.generation) == (pytest.approx(600 * needed(0.5)), 9)
    assert success_effort(runs).estimate == 9100 / 2


def test_success_effort_limits_follow_their_recipe():
    effort = success_effort(sample({9: 6, 19: 6}, 40, population=10))
    mean, arm = 150, stats.t.isf(0.025, 11) * np.std([100, 200] * 6, ddof=1) / sqrt(12)
    waste = 28 * 510 / 12
    least = 28 * 510 / 13 * stats.f.ppf(0.025, 56, 26)
    most = 29 * 510 / 12 * stats.f.isf(0.025, 58, 24)
    down = hypot(arm, mean * (1 - 0.025 ** (1 / 12)))
    assert effort.estimate == mean + waste
    assert effort.low == pytest.approx(mean + waste - hypot(down, waste - least))
    assert effort.high == pytest.approx(mean + waste + hypot(arm, most - waste))


def test_with_no_success_there_are_bounds_but_no_values():
    runs = sample({}, 100)
    effort = computational_effort(runs)
    assert (effort.estimate, effort.generation, effort.high) == (None, None, inf)
    assert effort.low == pytest.approx(500 * needed(1 - 0.025**0.01))
    assert success_effort(runs).estimate is None
    assert success_effort(runs).low == pytest.approx(25_500 * (1 / (1 - 0.025**0.01) - 1))


@pytest.mark.parametrize("ratio", RATIOS)
def test_above_one_favours_the_candidate(ratio):
    weak, strong = sample({30: 20}, 200), sample({10: 120}, 200)
    assert ratio(weak, strong).low > 1 > ratio(strong, weak).high
    assert ratio(sample({}, 200), strong).low > 1 > ratio(strong, sample({}, 200)).high


def test_effort_ratio_joins_opposing_arms():
    baseline, candidate = sample({30: 20}, 200), sample({10: 120}, 200)
    a, b = computational_effort(baseline), computational_effort(candidate)
    x, y = log(a.estimate / a.low), log(b.high / b.estimate)
    expected = a.estimate / b.estimate / exp(sqrt(x * x + x * y + y * y))
    assert effort_ratio(baseline, candidate).low == pytest.approx(expected)


def test_effort_ratio_divides_opposite_limits_near_certain_success():
    baseline, candidate = sample({30: 20}, 200), sample({10: 190}, 200)
    a, b = computational_effort(baseline), computational_effort(candidate)
    assert limits(effort_ratio(baseline, candidate)) == pytest.approx(
        (a.low / b.high, a.high / b.low)
    )


@given(outcomes, outcomes)
def test_every_interval_is_ordered_and_free_of_nan(a, b):
    intervals = [
        measure(a) for measure in (success_proportion, computational_effort, success_effort)
    ]
    intervals += [ratio(a, b) for ratio in RATIOS] + [chance_of_lower(a.cost, b.cost)]
    for interval in intervals:
        assert 0 <= interval.low <= interval.high
        assert interval.estimate is None or interval.estimate in interval


@given(outcomes, outcomes, st.sampled_from(RATIOS))
def test_swapping_the_sides_inverts_a_ratio(a, b, ratio):
    assert ratio(a, b).low == pytest.approx(1 / ratio(b, a).high)


@given(*[st.lists(st.integers(0, 6), min_size=2, max_size=30)] * 2)
def test_chance_of_lower_agrees_with_mann_whitney(baseline, candidate):
    chance = chance_of_lower(baseline, candidate)
    wins = sum((c < b) + (c == b) / 2 for b in baseline for c in candidate)
    assert chance.estimate == pytest.approx(wins / len(baseline) / len(candidate))
    if 0.5 not in chance:
        test = stats.mannwhitneyu(baseline, candidate, use_continuity=False, method="asymptotic")
        assert test.pvalue < 0.05


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([True], [1, 2], 500), "generation must list one value for each of the 1 runs"),
        (([True], [-1], 500), "generation must be a whole number"),
        (([True], [None], 500), "generation has a missing value"),
        ((["no"], [1], 500), "solved must be numbers"),
        (([2], [1], 500), "solved must be true or false"),
        (([True], [1], 0), "population must be at least 1"),
    ],
)
def test_bad_outcomes_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Outcomes(*arguments)


def test_statistics_do_not_import_numba():
    check = "import sys, gpengine.stats; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
