from pathlib import Path

import pytest

from gpengine import InputError
from sessions import Session, compare, editing, load_study, run
from sessions.exports.study_file import study_text
from tests.helpers import everything_in, finished_session, small
from tests.sessions.made_up import session_with

PAIR = small("a"), small("b", baseline="a", tournament=3)


def test_edits_are_saved_and_lose_no_run():
    with Session.write(finished_session("s", *PAIR, small("c"))) as session:
        before = everything_in(session)
        session.edit(editing.rename, "a", "試験")
        session.edit(editing.annotate, "b", " try\n3 ")
        session.edit(editing.swap, "試験", "b")
        session.edit(editing.delete, "c")
    with Session.write("s") as session:
        b, renamed = session.experiments.values()
        assert (b.name, b.note, b.settings.baseline, renamed.name) == ("b", "try 3", "試験", "試験")
        session.edit(editing.undelete)
        assert everything_in(session) == {"試験": before["a"], "b": before["b"], "c": before["c"]}


def test_a_study_finds_its_renamed_experiment_and_does_not_repeat_its_runs():
    with Session.write(finished_session("s", *PAIR)) as session:
        session.edit(editing.rename, "a", "first")
        session.add([each.model_copy(update={"runs": 50}) for each in PAIR])
        run(session)
        renamed = everything_in(session)
    longer = [each.model_copy(update={"runs": 50}) for each in PAIR]
    with Session.read(finished_session("t", *longer)) as session:
        assert list(renamed) == ["first", "b"]
        assert list(renamed.values()) == list(everything_in(session).values())


def test_a_cancelled_experiment_is_skipped_until_it_is_taken_up_again():
    with Session.in_memory() as session:
        session.add(PAIR)
        session.edit(editing.set_cancelled, "b", True)
        run(session)
        assert [each.saved for each in session.experiments.values()] == [40, 0]
        session.edit(editing.set_cancelled, "b", False)
        run(session)
        assert session.experiments["b"].finished


def test_deleting_and_reordering_do_not_shrink_a_family():
    session = session_with(*((name, 10, 50, {}) for name in "abcd"))
    assert compare(session, "b", "c").family_size == 6
    session.edit(editing.swap, "a", "b")
    session.edit(editing.delete, "d")
    assert [compare(session, each, "c").family_size for each in "ab"] == [3, 6]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ((editing.rename, "a", "b"), "is taken"),
        ((editing.rename, "a", " "), "must have 1 to 200 characters"),
        ((editing.delete, "a"), 'is the baseline of "b"'),
        ((editing.undelete,), "nothing has been deleted"),
        ((editing.set_cancelled, "a", True), "no runs left"),
        ((editing.annotate, "a", "\x1b[2J"), "printable"),
    ],
)
def test_a_refused_edit_changes_nothing(change, message):
    session = session_with(("a", 1, 2, {}), ("b", 1, 2, {"baseline": "a"}))
    before = session.experiments
    with pytest.raises(InputError, match=message):
        session.edit(*change)
    assert session.experiments is before


def test_a_deleted_experiment_does_not_come_back_beside_its_replacement():
    session = session_with(("a", 1, 2, {}))
    session.edit(editing.delete, "a")
    session.add([small("a", tournament=3)])
    session.edit(editing.rename, "a", "same seed")
    with pytest.raises(InputError, match='while "same seed" is in its place'):
        session.edit(editing.undelete)
    session.edit(editing.delete, "same seed")
    session.edit(editing.undelete, 0)
    assert session.experiments["a"].saved == 2


def test_adding_a_deleted_experiment_again_brings_back_its_runs():
    session = session_with(("a", 1, 2, {}))
    session.edit(editing.rename, "a", "b")
    session.edit(editing.delete, "b")
    session.add([small("a")])
    stored = session.experiments["a"]
    assert (stored.saved, stored.settings.runs, session.experiments.deleted) == (2, 40, ())


def test_a_saved_study_gives_the_same_runs():
    stages = [{"problem": "even-2-parity", "generations": 2}, {"cases": 4, "pick": "redrawn"}]
    ant = small('"a_b & 5%"\\', problem={"name": "santa-fe-ant", "steps": 50}, runs=3)
    with Session.write(finished_session("s", *PAIR, ant)) as session:
        session.add([small("試験", stages=stages, adfs=True, baseline="a")], seed=9)
        session.edit(editing.rename, "a", "=1+1")
        run(session)
        Path("study.toml").write_text(study_text(session.experiments, session.experiments), "utf-8")
        original = everything_in(session)
    with Session.read(finished_session("t", *load_study("study.toml").experiments)) as copy:
        assert everything_in(copy) == original


def test_two_experiments_cannot_share_a_seed():
    with pytest.raises(InputError, match="exact_seed: is used twice"):
        Session.in_memory().add([small("a", exact_seed=5), small("b", exact_seed=5)])
