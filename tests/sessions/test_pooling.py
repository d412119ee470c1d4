import pytest

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Session, analyse_sweep, compare, confirm, run
from sessions.exports.sweep import sweep_document
from tests.helpers import small
from tests.sessions.made_up import session_with


def sweep_with(successes, baseline=("base", 400, 2000, {})):
    members = [
        (f"s[tournament={size}]", solved, 100, {"tournament": size, "baseline": "base"})
        for size, solved in enumerate(successes, start=2)
    ]
    return session_with(baseline, *members)


def test_a_pool_can_decide_what_no_member_can():
    session = sweep_with([30] * 9)
    sweep = analyse_sweep(session.experiments, "s")
    assert compare(session, "base", "s[tournament=2]").verdict.finding == "inconclusive"
    assert sweep.against_baseline.verdict.finding == "better"
    assert sweep.against_baseline.candidate.outcomes().runs == 900
    assert sweep.trends["tournament"].verdict.finding == "inconclusive"


def test_a_trend_puts_the_top_third_against_the_bottom_third():
    [(key, trend)] = analyse_sweep(sweep_with(range(50, 5, -5)).experiments, "s").trends.items()
    assert (key, trend.baseline.name, trend.candidate.name) == (
        "tournament",
        "tournament=2..4",
        "tournament=8..10",
    )
    assert [side.successes for side in trend.outcomes()] == [135, 45]
    assert (trend.verdict.finding, trend.family_size) == ("worse", 2)


def test_members_weigh_the_same_however_many_runs_they_have():
    session = session_with(("s[x=1]", 10, 10, {}), ("s[x=2]", 0, 90, {}))
    assert analyse_sweep(session.experiments, "s").whole.summary().proportion.estimate == 0.5


def test_a_member_that_is_the_baseline_is_not_pooled_against_itself():
    session = session_with(("s[x=1]", 5, 10, {}), ("s[x=2]", 5, 10, {"baseline": "s[x=1]"}))
    pooled = analyse_sweep(session.experiments, "s").against_baseline
    assert [member.name for member in pooled.candidate.members] == ["s[x=2]"]


def test_confirming_reruns_the_best_and_its_baseline_on_fresh_seeds():
    members = [small(f"s[tournament={n}]", tournament=n, baseline="base") for n in (1, 7, 2)]
    with Session.in_memory() as session:
        session.add([small("base", tournament=1), *members])
        with pytest.raises(InputError, match="finish the runs"):
            confirm(session, "s")
        run(session)
        names = confirm(session, "s")
        assert names == confirm(session, "s") == ["base (fresh)", "s[tournament=7] (fresh)"]
        run(session)
        fresh, original = session.experiments[names[1]], session.experiments["s[tournament=7]"]
        assert fresh.settings.tournament == 7
        assert fresh.runs["generation"].tolist() != original.runs["generation"].tolist()
        assert compare(session, *names).family_size == 1
        assert len(analyse_sweep(session.experiments, "s").whole.members) == 3


def test_with_no_success_there_is_no_best_across_goals():
    members = [(f"s[n={n}]", 0, 9, {"problem": f"even-{n}-parity"}) for n in (3, 4)]
    with pytest.raises(InputError, match="cannot be ranked"):
        confirm(session_with(*members), "s")


def test_members_as_good_as_the_baseline_do_not_pool_to_something_worse():
    # Eight times the cost, and 1 - 0.9^8 of the runs solved, is the same E.
    base, large = {"baseline": "base"}, {"baseline": "base", "population": 800}
    session = session_with(
        ("base", 200, 2000, {}), ("s[m=1]", 200, 2000, base), ("s[m=8]", 1139, 2000, large)
    )
    pooled = analyse_sweep(session.experiments, "s", "effort_ratio").against_baseline.verdict
    members = [
        compare(session, "base", name).interval(pooled.measure) for name in ("s[m=8]", "s[m=1]")
    ]
    assert pooled.measure == "success_effort_ratio"
    assert members[0].estimate < pooled.interval.estimate < members[1].estimate


def test_the_best_is_picked_on_a_measure_that_can_tell():
    def best(**settings):
        session = Session.in_memory()
        session.add(
            small(f"s[n={n}]", **{key: it[n] for key, it in settings.items()}) for n in (0, 1)
        )
        run(session)
        return sweep_document(session.experiments, "s", "effort_ratio", Analysis()).notes[-2]

    assert "by final error, is s[n=1]" in best(problem=["even-5-parity"] * 2, generations=[0, 10])
    assert "by success effort" in best(give_up_after=[2, 8])
