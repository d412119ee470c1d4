from pathlib import Path

import pytest

from gpengine import InputError
from gpengine.stats import Analysis
from sessions import Session, analyse_sweep, compare, confirm, editing, load_study, run
from sessions.reports.sweep import sweep_document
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

    assert "by final error, is s[n=1]" in best(problem=["even-6-parity"] * 2, tournament=[1, 7])
    assert "by success effort" in best(give_up_after=[2, 8])


def sweep_of(members):
    """From (swept settings, runs solved of 1,000, other settings)."""
    return session_with(
        *(
            (
                f"s[{','.join(f'{key}={it}' for key, it in swept.items())}]",
                solved,
                1000,
                swept | rest,
            )
            for swept, solved, rest in members
        )
    )


def test_pooling_does_not_reverse_what_each_member_shows():
    study = load_study(Path(__file__).with_name("studies") / "pool-reverses.toml")
    with Session.in_memory() as session:
        session.add(study.experiments, study.seed)
        run(session)
        pooled = analyse_sweep(session.experiments, "long").against_baseline
        own = [compare(session, a.name, b.name).verdict.interval.estimate for a, b in pooled.strata]
    theirs, ours = pooled.baseline.summary(), pooled.candidate.summary()
    assert ours.success_effort.low > 1.4 * theirs.success_effort.high
    assert pooled.verdict.finding == "inconclusive"
    assert min(own) < pooled.verdict.interval.estimate < max(own)


def test_errors_are_pooled_by_rank_within_each_problem():
    problems = ["keijzer-6", "vladislavleva-4"]
    with Session.in_memory() as session:
        for problem in problems:
            shared = {"problem": problem, "runs": 30, "generations": 8}
            base = small(f"base[p={problem}]", search="random", **shared)
            session.add([base, small(f"s[p={problem}]", baseline=base.name, **shared)])
        run(session)
        sweep = analyse_sweep(session.experiments, "s", "test_error")
        own = [compare(session, f"base[p={it}]", f"s[p={it}]", "test_error") for it in problems]
    mean = sum(each.verdict.interval.estimate for each in own) / 2
    assert sweep.against_baseline.verdict.interval.estimate == pytest.approx(mean)
    assert sweep.whole.outcomes().test_error is sweep.whole.outcomes().final_error is None


def test_a_trend_compares_only_members_that_are_otherwise_alike():
    members = [
        ({"tournament": size, "elitism": elites}, solved, {})
        for size in (2, 7)
        for elites, solved in ((0, 100), (1, 600))
    ]
    session = sweep_of(members)
    session.edit(editing.delete, "s[tournament=2,elitism=1]")
    trends = analyse_sweep(session.experiments, "s").trends
    assert trends["tournament"].verdict.interval.estimate == pytest.approx(1)
    assert trends["elitism"].verdict.finding == "better"
    session.edit(editing.delete, "s[tournament=7,elitism=0]")
    assert analyse_sweep(session.experiments, "s").trends == {}


@pytest.mark.parametrize(
    ("successes", "optima"),
    [((200, 400, 200), {"tournament": "tournament=3"}), ((200, 400, 400), {})],
)
def test_a_best_value_between_the_ends_is_reported(successes, optima):
    session = sweep_of(({"tournament": n}, it, {}) for n, it in enumerate(successes, start=2))
    document = sweep_document(session.experiments, "s", "success_effort_ratio", Analysis())
    assert document.data["interior_optima"] == optima
    assert ("lies between the ends" in " ".join(document.lead)) == bool(optima)


@pytest.mark.parametrize(("successes", "disagree"), [((5, 60), True), ((30, 32), False)])
def test_members_that_disagree_are_named(successes, disagree):
    document = sweep_document(sweep_with(successes).experiments, "s", "effort_ratio", Analysis())
    assert ("The members disagree: s[tournament=2] has 0." in document.lead[0]) == disagree


def test_with_no_baseline_the_best_is_confirmed_against_the_runner_up():
    session = sweep_of(({"tournament": n}, it, {}) for n, it in enumerate([200, 400, 300], start=2))
    names = confirm(session, "s")
    assert names == ["s[tournament=4] (fresh)", "s[tournament=3] (fresh)"]
    assert session.experiments[names[1]].settings.baseline == names[0]


def test_the_best_by_error_is_not_just_the_one_that_ran_longest():
    hard = {"problem": "even-6-parity", "runs": 30}
    members = [
        small("s[n=short]", generations=20, **hard),
        small("s[n=long]", generations=300, tournament=2, **hard),
    ]
    with Session.in_memory() as session:
        session.add(members)
        run(session)
        short, long = (session.outcomes(each.name).final_error.mean() for each in members)
        assert long < short
        assert confirm(session, "s")[-1] == "s[n=short] (fresh)"
