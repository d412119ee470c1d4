"""Errors and success proportions are compared at equal cost, and on one scale."""

from pathlib import Path

import numpy as np
import pytest

from gpengine.stats import Analysis, Outcomes, chance_of_lower, judge
from sessions import Race, Session, compare, import_results, load_plugin, load_study, run
from sessions.exports.runs import write_runs
from sessions.reports.measures import measures_document
from sessions.reports.one_run import describe_run
from sessions.wording.verdicts import describe_verdict, verdict_notes
from tests.helpers import small
from tests.test_docs import PLUGINS

STUDIES = Path(__file__).with_name("studies")


def finished(*experiments, seed=1):
    session = Session.in_memory()
    session.add(experiments, seed)
    run(session)
    return session


def errors_at(session, name, generation):
    histories = session.histories(session.experiments[name])
    return [history["best_fitness"][: generation + 1].min() for history in histories]


def test_final_errors_are_compared_at_the_lesser_budget():
    study = load_study(STUDIES / "unequal-budgets.toml")
    with finished(*study.experiments, seed=study.seed) as session:
        comparison = compare(session, "t7", "t2")
        expected = chance_of_lower(errors_at(session, "t7", 20), errors_at(session, "t2", 20))
    whole = chance_of_lower(*(side.final_error for side in comparison.outcomes()))
    assert whole.low > 0.5
    assert comparison.verdict.interval == expected
    assert "t2 ends with more error than t7 at 10,500 individuals" in describe_verdict(comparison)


def test_runs_that_finish_later_are_cut_back_too():
    hard = {"problem": "even-6-parity", "runs": 20}
    session = finished(small("a", **hard), small("b", generations=30, **hard))
    compare(session, "a", "b")
    session.add_runs(["a", "b"], 250)
    run(session)
    expected = chance_of_lower(errors_at(session, "a", 10), errors_at(session, "b", 10))
    assert compare(session, "a", "b").verdict.interval == expected


def test_success_is_compared_at_the_lesser_budget():
    session = finished(small("a", runs=300, generations=5), small("b", runs=300, generations=40))
    comparison = compare(session, "a", "b", "efficiency_ratio")
    theirs, ours = comparison.outcomes()
    assert ours.successes > 2 * theirs.successes
    by_then = ours.successes_by_generation(5)[-1]
    assert comparison.verdict.interval.estimate == pytest.approx(by_then / theirs.successes)
    assert "at 600 individuals" in describe_verdict(comparison)


def test_evaluations_by_an_operator_count():
    Path("brood.py").write_text(next(code for code in PLUGINS if "class Brood" in code))
    load_plugin("brood.py")
    hard = {"problem": "even-6-parity", "runs": 60, "generations": 20}
    brood = {"variation": "brood", "variation_chance": 0.9, "crossover": 0}
    session = finished(
        small("plain", **hard), small("brood", plugins={"brood": {"children": 8}}, **brood | hard)
    )
    comparison = compare(session, "plain", "brood", "final_error")
    assert chance_of_lower(*(side.final_error for side in comparison.outcomes())).low > 0.5
    assert (comparison.verdict.finding, comparison.verdict.costs) == ("worse", (2100,))


def test_a_simplified_stage_has_no_error_on_the_goal():
    hard = {"problem": "even-6-parity", "runs": 20}
    stages = [{"problem": "even-2-parity", "generations": 3}]
    session = finished(small("a", generations=0, **hard), small("b", stages=stages, **hard))
    assert compare(session, "a", "b", "final_error").verdict.finding == "worse"


def test_test_error_decides_by_default_but_not_for_the_side_that_spent_more():
    regression = {"problem": "vladislavleva-4", "runs": 40, "population": 50}
    session = finished(
        small("short", generations=0, **regression), small("long", generations=20, **regression)
    )
    session.set_race("short", "long", Race(measure="test_error"))
    run(session)
    for pair in (("short", "long"), ("long", "short")):
        comparison = compare(session, *pair)
        assert (comparison.verdict.finding, comparison.verdict.measure) == (
            "inconclusive",
            "test_error",
        )
        assert describe_verdict(comparison).startswith(
            "No winner: long is ahead of short on test error, but it spent 21.0x as much"
        )
    assert session.experiments["long"].saved == 40


@pytest.mark.parametrize(
    ("last", "finding"), [(99, "better"), (103, "better"), (106, "inconclusive")]
)
def test_an_import_with_no_history_cannot_win_by_spending_more(last, finding):
    rows = [f"a,{run},0,99,{5 + run}\nb,{run},0,{last},{run / 100}" for run in range(30)]
    Path("runs.csv").write_text("\n".join(["experiment,run,success,generation,error", *rows]))
    session = Session.in_memory()
    import_results(session, ["runs.csv"], population=10, problem="mine")
    comparison = compare(session, "a", "b")
    assert comparison.verdict.finding == finding
    assert ("cannot be cut back" in describe_verdict(comparison)) == (finding != "better")


def test_going_on_when_the_other_side_gives_up_wins_nothing():
    hard = {"problem": "even-6-parity", "runs": 60, "generations": 40}
    session = finished(small("quits", give_up_after=2, **hard), small("goes on", **hard))
    assert "quits ends its runs early" in describe_verdict(compare(session, "quits", "goes on"))


def test_rounding_noise_does_not_rank_solved_runs():
    exact, noisy = (
        Outcomes([True] * 50, [3] * 50, 100, final_error=np.full(50, it)) for it in (0, 1e-16)
    )
    verdict = judge(noisy, exact, at_planned_end=True, measure="final_error")
    assert (verdict.finding, verdict.interval.estimate) == ("inconclusive", 0.5)


def test_infinite_errors_rank_last_and_are_counted():
    rows = [f"a,{run},0,9,{'inf' if run < 25 else 0}\nb,{run},0,9,1e300" for run in range(30)]
    Path("runs.csv").write_text("\n".join(["experiment,run,success,generation,error", *rows]))
    session = Session.in_memory()
    import_results(session, ["runs.csv"], population=10, problem="mine")
    comparison = compare(session, "a", "b")
    assert comparison.verdict.interval.estimate == pytest.approx(25 / 30)
    assert "a has an infinite error in 25 runs" in " ".join(verdict_notes(comparison))


def test_training_error_is_shown_as_a_mean_and_exported_as_a_sum():
    session = finished(small("a", problem="keijzer-6", runs=5))
    stored = session.experiments["a"]
    sums = stored.runs["best_fitness"]
    data = measures_document(session, "a", Analysis()).data
    assert data["median_final_error"]["estimate"] == pytest.approx(np.median(sums) / 50)
    shown = describe_run(stored, 1).split("and error ")[1].split(",")[0]
    assert float(shown) == pytest.approx(sums[0] / 50, rel=0.05)
    with Path("runs.csv").open("w") as file:
        write_runs([stored], file)
    assert (
        np.genfromtxt("runs.csv", delimiter=",", names=True)["best_fitness"].tolist()
        == sums.tolist()
    )
