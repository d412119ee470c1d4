import shutil
from pathlib import Path

import pytest

from gpengine import InputError
from sessions import Session, editing, merge, run, verify
from tests.helpers import everything_in, finished_session, small
from tests.sessions.damaged import RUN_DAMAGE, results_in, spoil_a_page
from tests.sessions.readers.test_problems import HALF_ADDER, POINTS, read
from tests.sessions.test_importing import RUNS, gptui, imported
from tests.sessions.test_session import alter_experiments, alter_outcomes, execute


def test_a_run_that_both_have_is_counted_once():
    own = small("own", problem=read(HALF_ADDER), baseline="a")
    finished_session("s", small("a", runs=10), small("b"))
    finished_session("t", small("a"), own)
    before = Path("t").read_bytes()
    assert gptui("merge", "s", "t", "t") == "t: 70 new runs\nt: 0 new runs\n"
    assert Path("t").read_bytes() == before
    whole = finished_session("u", small("a"), small("b"), own)
    with Session.read("s") as merged, Session.read(whole) as expected:
        assert everything_in(merged) == everything_in(expected)
        assert merged.experiments["a"].extended
    assert "own: 40 runs checked, 3 replayed exactly" in gptui("verify", "s")


def test_a_renamed_twin_is_found_and_a_namesake_is_kept_apart():
    finished_session("t", small("a"), small("b", tournament=3), small("c", baseline="b"))
    with (
        Session.write(finished_session("s", small("a"), small("b"))) as ours,
        Session.read("t") as theirs,
    ):
        ours.edit(editing.rename, "a", "first")
        assert [merge(ours, theirs), merge(ours, theirs)] == [80, 0]
        assert list(ours.experiments) == ["first", "b", "t: b", "c"]
        assert ours.experiments["c"].settings.baseline == "t: b"
        ours.add([small("b", runs=41)])
        run(ours)
        assert [each.saved for each in ours.experiments.values()] == [40, 41, 40, 40]


def test_imported_runs_are_still_known_after_a_merge():
    ours = imported(RUNS)
    assert merge(ours, imported(RUNS + "4,0,50,1\n")) == 1
    assert imported(RUNS + "4,0,50,1\n", session=ours).experiments["theirs"].saved == 4
    assert merge(ours, imported(RUNS.replace("\n1,", "\n5,").replace("\n2,", "\n6,"))) == 2
    assert ours.experiments["theirs"].runs["generation"].tolist() == [6, 50, 17, 50, 6, 50]


@pytest.mark.parametrize("damage", RUN_DAMAGE)
@pytest.mark.parametrize(("target", "source"), [("sound", "damaged"), ("damaged", "sound")])
def test_the_sound_copy_of_a_run_is_kept_whichever_side_has_it(damage, target, source):
    expected = results_in(finished_session("sound", small("a", runs=8)))
    execute(shutil.copy("sound", "damaged"), damage)
    assert "0 new runs" in gptui("merge", target, source)
    assert results_in(target) == expected


@pytest.mark.parametrize(("target", "source"), [("sound", "damaged"), ("damaged", "sound")])
def test_a_replay_decides_between_copies_that_both_seem_sound(target, source):
    problem = read(POINTS).model_copy(update={"test_share": 0.3})
    expected = results_in(finished_session("sound", small("a", problem=problem, runs=4)))
    alter_outcomes(shutil.copy("sound", "damaged"), "a", "best_test_error", [0, 7, 0, 0])
    gptui("merge", target, source)
    assert results_in(target) == expected


def test_results_that_other_maths_could_explain_are_refused():
    finished_session("s", small("a", problem=read(POINTS).model_copy(update={"test_share": 0.3})))
    finished_session(shutil.copy("s", "t"), small("new"))
    alter_outcomes("t", "a", "best_test_error", 7)
    alter_experiments("t", maths="several")
    before = Path("s").read_bytes()
    with (
        Session.write("s") as ours,
        Session.read("t") as theirs,
        pytest.raises(InputError, match="different results"),
    ):
        merge(ours, theirs)
    assert Path("s").read_bytes() == before


def test_runs_from_other_maths_are_remembered_as_such():
    finished_session("s", small("a", runs=4))
    alter_experiments(finished_session("t", small("a")), maths="other")
    gptui("merge", "s", "t")
    assert execute("s", "SELECT maths FROM experiment") == [("several",)]


@pytest.mark.parametrize("damage", RUN_DAMAGE)
def test_a_damaged_run_with_no_twin_is_left_out_and_done_again(damage):
    expected = results_in(finished_session("t", small("a", runs=8)))
    execute("t", damage)
    assert "a: left out 1 damaged run (run 3: " in gptui("merge", "new", "t", status=1)
    assert verify("new").is_sound
    assert results_in(finished_session("new")) == expected


def test_an_experiment_with_a_damaged_seed_is_left_out():
    finished_session("t", small("a"), small("b", baseline="a"))
    alter_experiments("t", ["a"], seed=5, predates_checksums=True)
    with Session.write("new") as ours, Session.read("t") as theirs:
        with pytest.warns(UserWarning, match="a: left out, because its settings or seed"):
            assert merge(ours, theirs) == 40
        assert list(ours.experiments) == ["b"]
    assert verify("new").is_sound


def test_a_damaged_import_is_replaced_by_its_twin_or_left_out():
    imported(RUNS, session=Session.write("sound")).close()
    execute(shutil.copy("sound", "damaged"), "UPDATE outcome SET generation = -4 WHERE run = 2")
    gptui("merge", "new", "damaged", status=1)
    with Session.read("new") as new:
        assert new.labels(new.experiments["theirs"]) == {"1": 1, "3": 2}
        assert new.experiments["theirs"].runs["generation"].tolist() == [6, 17]
    gptui("merge", "damaged", "sound")
    assert results_in("damaged") == results_in("sound")


def test_damaged_data_is_replaced_by_the_other_sessions_copy():
    finished_session("sound", small("a", problem=read(HALF_ADDER)))
    execute(shutil.copy("sound", "damaged"), "UPDATE attachment SET body = x'00'")
    gptui("merge", "damaged", "sound")
    assert results_in("damaged") == results_in("sound")


def test_a_file_with_a_damaged_page_gives_its_sound_runs_and_takes_none():
    expected = results_in(finished_session("t", small("a", runs=400)))
    before = spoil_a_page("t", "detail").read_bytes()
    gptui("merge", "new", "t", status=1)
    assert 300 < execute("new", "SELECT count(*) FROM outcome")[0][0] < 400
    assert results_in(finished_session("new")) == expected
    assert "verify --repair" in gptui("merge", "t", "new", status=2)
    assert Path("t").read_bytes() == before
