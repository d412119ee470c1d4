"""The published methods and the lesser measures, against test values, scipy and statsmodels."""

from math import inf, log

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from gpengine import InputError
from gpengine.records import HISTORY
from gpengine.stats import (
    MeanCurves,
    Outcomes,
    QuotedResult,
    chance_of_lower,
    computational_effort,
    effective_best_fitness,
    effective_success,
    effort_difference,
    effort_ratio,
    expected_best,
    individuals_to_process,
    mean_difference,
    mean_generation,
    median,
    quoted_ratio,
    runs_needed,
    success_difference,
    success_effort_difference,
    success_proportion,
)
from gpengine.stats.options import Method
from gpengine.stats.proportion import exact
from tests.gpengine.stats.samples import sample

RUNS = sample({2: 3, 9: 17, 14: 11, 40: 4}, 100)  # j = 14, with 31 successes.
SKEWED = np.random.default_rng(1).poisson(np.arange(1, 42)).tolist()


def limits(interval):
    return interval.low, interval.high


@pytest.mark.parametrize(("successes", "runs"), [(0, 9), (1, 9), (81, 263), (9, 9)])
def test_proportion_limits_agree_with_statsmodels(successes, runs):
    ours = success_proportion(sample({1: successes}, runs), confidence=0.9)
    assert limits(ours) == pytest.approx(
        proportion_confint(successes, runs, 0.1, "wilson"), abs=1e-9
    )
    assert limits(exact(successes, runs, 0.05)) == pytest.approx(
        proportion_confint(successes, runs, 0.1, "beta")
    )


@pytest.mark.parametrize(
    ("counts", "expected"),
    [((56, 70, 48, 80), (0.0524, 0.3339)), ((5, 56, 0, 29), (-0.0381, 0.1926))],
)
def test_newcombes_difference(counts, expected):
    ours = success_difference(sample({1: counts[2]}, counts[3]), sample({1: counts[0]}, counts[1]))
    assert limits(ours) == pytest.approx(expected, abs=5e-5)
    assert limits(ours) == pytest.approx(confint_proportions_2indep(*counts, method="newcomb"))


def test_wilson_limits_of_figure_8_3():
    effort = computational_effort(sample({4: 491, 7: 9}, 500), method="wilson")
    assert limits(effort) == pytest.approx((2500, 3400.39), abs=0.01)


@pytest.mark.parametrize(
    ("method", "shares"),
    [
        ("wilson", proportion_confint(31, 100, method="wilson")),
        ("normal", proportion_confint(31, 100, method="normal")),
        ("beta", stats.beta.interval(0.95, 32, 70)),
    ],
)
def test_methods_that_take_j_as_given(method, shares):
    expected = [15 * 500 * log(0.1) / log(1 - share) for share in reversed(shares)]
    assert limits(computational_effort(RUNS, method=method, z=0.9)) == pytest.approx(expected)


def test_the_bootstrap_agrees_with_scipys_and_repeats():
    def effort(picks):
        return computational_effort(RUNS.select(picks)).estimate

    theirs = stats.bootstrap([np.arange(100)], effort, n_resamples=2000, method="percentile", rng=1)
    ours = computational_effort(RUNS, method="bootstrap")
    assert limits(ours) == pytest.approx(tuple(theirs.confidence_interval), rel=0.05)
    assert ours == computational_effort(RUNS, method="bootstrap")


def test_strict_allows_for_a_minimum_where_nothing_was_solved():
    late = sample({40: 10}, 100)
    strict, robust = (computational_effort(late, method=each) for each in ("strict", "robust"))
    assert strict.low == computational_effort(sample({}, 100)).low < robust.low
    assert strict.high == robust.high


def test_kozas_rounding():
    assert runs_needed([0.9, 0.5], round_up=True).tolist() == [2, 7]
    assert computational_effort(sample({4: 491}, 500), round_up=True).estimate == 5000


def test_individuals_to_process():
    costs, efforts = individuals_to_process(sample({0: 5, 3: 5}, 10))
    assert (costs.tolist(), efforts.round().tolist()) == ([500, 2000], [3322, 2000])


def test_differences_above_zero_favour_the_candidate():
    weak, strong = sample({30: 40}, 200), sample({10: 120}, 200)
    for difference in (effort_difference, success_effort_difference, success_difference):
        assert difference(weak, strong).low == pytest.approx(-difference(strong, weak).high)
        assert difference(weak, strong).low > 0
    saved = computational_effort(weak).estimate - computational_effort(strong).estimate
    assert effort_difference(weak, strong).estimate == saved


def test_the_published_ratio_has_the_quantiles_of_its_beta_draws():
    random = np.random.default_rng(5)
    theirs, ours = random.beta(32, 70, 10**6), random.beta(61, 41, 10**6)
    expected = np.quantile(15 / 10 * np.log1p(-ours) / np.log1p(-theirs), [0.025, 0.975])
    published = effort_ratio(RUNS, sample({9: 60}, 100), method="beta")
    assert limits(published) == pytest.approx(expected, rel=0.02)


def test_t_intervals_agree_with_scipy():
    assert limits(mean_generation(RUNS)) == pytest.approx(
        tuple(stats.ttest_1samp(RUNS.generation, 0).confidence_interval())
    )
    ours, theirs = (
        mean_difference(SKEWED, [3, 9, 4]),
        stats.ttest_ind(SKEWED, [3, 9, 4], equal_var=False),
    )
    assert (*limits(ours), ours.p_value) == pytest.approx(
        (*theirs.confidence_interval(), theirs.pvalue)
    )


def test_rank_methods_agree_with_scipy():
    assert limits(median(SKEWED)) == tuple(stats.quantile_test(SKEWED).confidence_interval())
    test = stats.mannwhitneyu(SKEWED, SKEWED[:20], use_continuity=False, method="asymptotic")
    assert chance_of_lower(SKEWED, SKEWED[:20]).p_value == pytest.approx(test.pvalue)


def test_values_with_no_spread_get_no_limits():
    assert limits(mean_generation(sample({}, 30))) == limits(median([1, 2])) == (-inf, inf)
    assert mean_difference([50] * 9, [50] * 9).p_value is None


def test_an_ended_run_keeps_its_last_values():
    def history(*best):
        entries = np.zeros(len(best), HISTORY)
        entries["best_fitness"], entries["generation"] = best, range(len(best))
        return entries

    curves = MeanCurves(last_generation=3)
    for each in (history(4, 0), history(6, 3, 5), history(5, 4, 4)):
        curves.add(each)
    assert curves.running.tolist() == [3, 3, 2, 0]
    of_generation, of_run = (
        [curves.at(i)[f"best_of_{kind}_fitness"] for i in range(4)]
        for kind in ("generation", "run")
    )
    assert [3 * each.estimate for each in of_generation] == pytest.approx([15, 7, 9, 9])
    assert [3 * each.estimate for each in of_run] == pytest.approx([15, 7, 7, 7])
    assert limits(of_run[3]) == pytest.approx(stats.ttest_1samp([0, 3, 4], 0).confidence_interval())


def test_expected_best():
    assert [expected_best([4, 1, 3, 2], n).estimate for n in (2, 3)] == [3.125, 3.4375]
    assert expected_best([1, 2, 3, 4], 2, lower_is_better=True).estimate == 1.875


def test_expected_best_of_successes_is_the_exact_interval():
    ours, share = expected_best([1] * 12 + [0] * 38, 3, worst=0, best=1), exact(12, 50, 0.025)
    assert limits(ours) == pytest.approx([1 - (1 - p) ** 3 for p in limits(share)], rel=0.02)


def test_merging_many_levels_keeps_the_truth_inside():
    values = np.random.default_rng(2).random(5000)
    best = expected_best(values, 9, worst=0, best=1)
    assert 0.89 < best.low < 0.9 < best.high < 0.91


def test_effective_measures_restate_a_run_at_a_budget():
    runs = Outcomes([1, 0, 0, 0], [3, 9, 9, 9], 100, final_error=[0, 1, 2, 3])
    share = success_proportion(runs)
    assert effective_success(runs, 2000).estimate == 1 - 0.75**2
    assert effective_success(runs, 1000).high == pytest.approx(share.high)
    assert effective_best_fitness(runs, 2000).estimate == 0.875


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize(("solved_at", "runs"), [({}, 9), ({7: 1}, 9), ({0: 9}, 9), ({0: 1}, 1)])
def test_every_method_copes_with_extreme_samples(method, solved_at, runs):
    outcomes = sample(solved_at, runs)
    effort = computational_effort(outcomes, method=method)
    assert 500 <= effort.low <= effort.high
    assert (effort.estimate is None) == (not solved_at)
    for pair in ((outcomes, RUNS), (RUNS, outcomes), (outcomes, outcomes)):
        for interval in (
            effort_ratio(*pair, method=method),
            effort_difference(*pair, method=method),
        ):
            assert interval.low <= interval.high


FIGURE_8_3 = {"runs": 500, "population": 500, "generation": 4}


@pytest.mark.parametrize("quoted", [{"successes": 491}, {"effort": 2870}, {"effort": 2865.78}])
def test_the_calculator_on_figure_8_3(quoted):
    effort = QuotedResult(**FIGURE_8_3, **quoted).interval()
    assert (effort.successes, round(effort.low), round(effort.high)) == (491, 2500, 3400)


def test_the_calculator_reads_an_effort_with_rounded_runs():
    # R(3/50) is 74.4, which Koza would round to 75.
    assert QuotedResult(runs=50, population=500, generation=19, effort=750_000).solved == 3


@pytest.mark.parametrize(
    ("quoted", "message"),
    [
        ({"effort": 5000}, "effort: fits 45 counts, from 450 to 494 successes"),
        ({"effort": 2900}, "effort: fits no count; 491 successes give 2,866"),
        ({"successes": 501}, "successes: cannot be more than the 500 runs"),
        ({}, "successes: give either this or the effort"),
    ],
)
def test_the_calculator_does_not_guess(quoted, message):
    with pytest.raises(InputError, match=message):
        QuotedResult.checked(FIGURE_8_3 | quoted)


def test_the_calculators_ratio_is_the_published_one():
    results = [
        QuotedResult(runs=100, population=500, generation=j, successes=k)
        for j, k in ((14, 31), (9, 60))
    ]
    assert quoted_ratio(*results) == effort_ratio(RUNS, sample({9: 60}, 100), method="beta")
