from pathlib import Path

import pytest

from gpengine import InputError
from sessions import Session, editing, merge, run
from tests.helpers import everything_in, finished_session, small
from tests.sessions.test_importing import RUNS, gptui, imported
from tests.sessions.test_reading import HALF_ADDER, read
from tests.sessions.test_session import execute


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
    assert "own: 3 runs replayed exactly" in gptui("verify", "s")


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


def test_results_that_disagree_are_refused_and_fail_verification():
    finished_session("s", small("a"))
    execute(finished_session("t", small("new"), small("a")), "UPDATE outcome SET best_size = 0")
    before = Path("s").read_bytes()
    with Session.write("s") as ours, Session.read("t") as theirs, pytest.raises(InputError):
        merge(ours, theirs)
    assert Path("s").read_bytes() == before
    assert "does NOT replay" in gptui("verify", "t", status=1)
