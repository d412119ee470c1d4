"""Ranks over problems against scipy and scikit-posthocs, and the simulations with fewer trials."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from scipy import stats

from benchmarks import studies
from gpengine.stats import Outcomes
from gpengine.stats.analysis import DEFAULT_ANALYSIS
from gpengine.stats.measures import DEFAULT_MEASURE
from gpengine.stats.problem_scores import score_problem
from gpengine.stats.rank_tests import rank_tests
from tests.gpengine.stats.test_error_rates import most_misses


def with_error(error, cost=1):
    return Outcomes([False], [0], cost, test_error=[error])


def scores_of(*methods):
    return score_problem(methods, DEFAULT_MEASURE, DEFAULT_ANALYSIS)


def ranked(errors):
    return rank_tests([scores_of(*map(with_error, row)) for row in errors], 0.95)


@pytest.mark.parametrize("has_ties", [False, True])
@pytest.mark.parametrize("problems", [6, 12, 30, 70])
def test_ranks_and_p_values_are_those_of_scipy_and_scikit_posthocs(problems, has_ties):
    random = np.random.default_rng(problems)
    errors = random.lognormal(np.arange(4) / 4, 0.5, (problems, 4))
    errors = np.ceil(2 * errors) if has_ties else errors.round(6)
    ours = ranked(errors)
    assert ours.mean_ranks == pytest.approx(stats.rankdata(errors, axis=1).mean(axis=0))
    assert ours.friedman == pytest.approx(tuple(stats.friedmanchisquare(*errors.T)))
    # For the peers, each problem gets a scale of its own. Rounding keeps the ties of equal ratios.
    p_values = [
        stats.wilcoxon(np.log(errors[:, a] / errors[:, b]).round(12)).pvalue
        for a, b in combinations(range(4), 2)
    ]
    assert [pair.p_value for pair in ours.pairs] == pytest.approx(p_values)
    if not has_ties:
        logs = pd.DataFrame(np.log(errors)).melt()
        theirs = scikit_posthocs.posthoc_wilcoxon(logs, "value", "variable", p_adjust="holm")
        for pair in ours.pairs:
            assert pair.holm_p_value == pytest.approx(theirs.loc[pair.ahead, pair.behind])


def test_a_problems_unit_changes_nothing():
    errors = np.random.default_rng(0).lognormal(np.arange(3), 1, (12, 3)).round(4)
    rescaled = ranked(errors * 10.0 ** np.arange(-6, 6)[:, None])
    assert rescaled.pairs == ranked(errors).pairs


def test_any_success_ranks_above_none_and_errors_rank_the_unsolved():
    def runs(solved, error):
        return Outcomes([solved, False], [0, 0], 10, final_error=[error, error])

    scores = scores_of(runs(False, 1), runs(True, 9), runs(False, 2), runs(False, 1))
    assert scores.ranks.tolist() == [2.5, 1, 4, 2.5]


@pytest.mark.parametrize(("methods", "needed"), [(2, 6), (3, 7), (8, 11)])
def test_the_fewest_problems_that_can_tell_a_pair_apart(methods, needed):
    errors = np.arange(1, methods + 1) ** np.linspace(1, 2, needed)[:, None]
    assert ranked(errors).problems_needed == needed
    assert all(pair.differs for pair in ranked(errors).pairs)
    assert not any(pair.differs for pair in ranked(errors[1:]).pairs)


def test_a_lower_test_error_at_a_greater_cost_is_no_win():
    problems = [scores_of(with_error(1, cost=3), with_error(2 + n)) for n in range(10)]
    [pair] = rank_tests(problems, 0.95).pairs
    assert (pair.ahead, pair.differs, pair.overspend) == (0, False, 3)


def test_a_bar_joins_only_methods_of_which_no_two_differ():
    errors = np.random.default_rng(0).lognormal([0, 0, 5, 10, 10], 0.1, (20, 5))
    assert ranked(errors).groups == [(0, 1), (3, 4)]


@pytest.mark.parametrize("design", [it for it in studies.EQUAL_METHODS if it.startswith("3")])
def test_equal_methods_seldom_have_a_winner(design):
    rates = studies.false_winners(*studies.EQUAL_METHODS[design], trials=150, seed=0)
    assert max(rates) <= most_misses(150)


@pytest.mark.parametrize("sweep", [studies.spread_over, studies.never_solved])
def test_tuning_keeps_the_best_on_a_third_of_the_runs(sweep):
    kept, _, _, saving = studies.tuning(sweep(10), trials=40, seed=0)
    assert kept >= 95
    assert saving >= 3
