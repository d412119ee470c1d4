"""The studies of coverage.py, verdicts.py and pools.py in benchmarks/, with fewer trials."""

from statistics import median

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks import pools, verdicts
from benchmarks.coverage import one_experiment, two_experiments
from benchmarks.truths import FORMULAS, HIDDEN_MINIMA, constant_hazard, curve
from gpengine.stats import (
    Analysis,
    RunModel,
    computational_effort,
    judge,
    reliability,
    success_effort,
)
from gpengine.stats.measures import Measure
from gpengine.stats.options import Method
from gpengine.stats.planning import runs_for_precision
from gpengine.stats.restarts import Restarts

TRUTHS = FORMULAS | {"near certain": curve([0.34, 0.62, 0.88, 0.96, 0.986, 0.994, 0.998])}
ANT = FORMULAS["ant-like"]


def most_misses(trials):
    """The percentage that a true 5% error rate passes once in a thousand studies."""
    return 100 * binom.isf(0.001, trials, 0.05) / trials


@pytest.mark.parametrize("runs", [25, 500])
@pytest.mark.parametrize("truth", TRUTHS)
def test_default_intervals_cover(truth, runs):
    one = one_experiment(TRUTHS[truth], runs, trials=300, seed=0)
    two = two_experiments(TRUTHS[truth], ANT, runs, trials=150, seed=0)
    assert 100 - min(one["`strict`"], one["success effort"]) <= most_misses(300)
    assert 100 - min(two["effort"], two["success effort"], two["efficiency"]) <= most_misses(150)


def test_the_study_can_tell_a_method_that_fails():
    assert 100 - one_experiment(TRUTHS["flat I(i)"], 25, 300, 0)["`wilson`"] > most_misses(300)


@pytest.mark.parametrize("truth", HIDDEN_MINIMA)
def test_the_default_interval_covers_a_hidden_minimum(truth):
    model, random = HIDDEN_MINIMA[truth], np.random.default_rng(0)
    samples, true_effort = [model.draw(100, random) for _ in range(300)], model.effort(Restarts())
    missed = {
        name: 100 * np.mean([true_effort not in effort(each) for each in samples])
        for name, effort in {
            "function": computational_effort,
            "analysis": Analysis().effort,
            "robust": Analysis(method="robust").effort,
        }.items()
    }
    assert missed["function"] == missed["analysis"] <= most_misses(300) < missed["robust"]


@pytest.mark.parametrize("searches", verdicts.RANDOM_SEARCHES)
def test_a_larger_budget_makes_no_false_winner_on_error(searches):
    pair = verdicts.RANDOM_SEARCHES[searches]
    assert verdicts.at_equal_cost(*pair, Measure.FINAL_ERROR, 20, 0) <= most_misses(20)


@pytest.mark.parametrize(
    ("design", "measure"),
    [
        (pools.SHORT_AND_LONG, Measure.SUCCESS_EFFORT),
        (pools.SHORT_AND_LONG, Measure.EFFICIENCY),
        (pools.ERRORS, Measure.FINAL_ERROR),
    ],
)
def test_false_winners_among_pools_are_rare(design, measure):
    assert pools.false_winners(design, measure, 25, 0).max() <= most_misses(25)


def test_many_strata_of_few_successes_do_not_add_up_to_a_bias():
    lopsided = [([constant_hazard(0.0005, 5)], [constant_hazard(0.0005, 50)])] * 60
    assert 100 - pools.coverage(lopsided, 25, 200, 0) <= most_misses(200)


@pytest.mark.parametrize(
    ("trial", "trials"),
    [(verdicts.watched, 100), (verdicts.undecidable, 50), (verdicts.many_variants, 30)],
)
def test_false_winners_are_rare(trial, trials):
    # Success effort has the narrower interval, so it is the harder case.
    assert verdicts.false_winners(trial, ANT, Measure.SUCCESS_EFFORT, trials, 0) <= most_misses(
        trials
    )


def test_running_until_decided_beats_a_fixed_design():
    better = ANT.improved(2, measure=Measure.SUCCESS_EFFORT)
    figures = verdicts.against_a_fixed_design(ANT, better, 60, seed=0)
    assert figures["Median runs"] <= figures["Fixed design"]
    assert figures["Found better"] > 95
    assert 100 - figures["Quoted limits cover"] <= most_misses(60)
    assert 78 < figures["Its power"] < 100


def test_equivalence_is_found_only_within_the_margin():
    random, terms = np.random.default_rng(0), Analysis(margin=1.5)

    def finding(candidate, runs):
        pair = ANT.draw(runs, random), candidate.draw(runs, random)
        return judge(*pair, at_planned_end=False, analysis=terms).finding

    assert [finding(ANT, 100), finding(ANT, 20_000)] == ["inconclusive", "equivalent"]
    assert "equivalent" not in {finding(ANT.improved(1.5), 3_000) for _ in range(50)}


@pytest.mark.parametrize("model", TRUTHS.values(), ids=TRUTHS)
def test_an_improved_model_has_the_stated_effort_ratio(model):
    assert model.effort(Restarts()) / model.improved(2).effort(Restarts()) == pytest.approx(2)
    improved = model.improved(2, measure=Measure.SUCCESS_EFFORT)
    assert model.success_effort / improved.success_effort == pytest.approx(2)


@pytest.mark.parametrize(
    ("measure", "interval"),
    [(Measure.EFFORT, computational_effort), (Measure.SUCCESS_EFFORT, success_effort)],
)
def test_planned_runs_give_the_precision_that_was_asked_for(measure, interval):
    runs, random = runs_for_precision([ANT], 1.2, measure), np.random.default_rng(9)
    efforts = [interval(ANT.draw(runs, random)) for _ in range(200)]
    assert median(each.high / each.low for each in efforts) == pytest.approx(1.2**2, rel=0.02)
    assert runs_for_precision([ANT], 1.001, measure) is None


def test_reliability_of_a_curve_with_one_step():
    small, fifty, hundred, _, large = reliability(RunModel.of_curve([0, 0, 0.05], 100))
    assert small.no_success == pytest.approx(0.95**25, abs=0.045)
    assert small.high == fifty.high == np.inf > hundred.high > large.high > 1 > large.low
    assert large.median == pytest.approx(1, abs=0.05)
    # With one step there is no j to pick, so Wilson's interval is as good as it claims.
    assert large.coverage[Method.WILSON] == pytest.approx(0.95, abs=0.025)
    assert len({each.estimate for each in large.replicates}) > 5
    assert len(large.replicates) == 20
