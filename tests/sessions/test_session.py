import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpengine import InputError
from gpengine.records import OUTCOME
from gpengine.run.batch import Batch
from sessions import Session, run
from sessions.storage.packing import pack_runs
from sessions.storage.run_table import RunTable
from tests.helpers import everything_in, finished_session, small

PATH = Path("study.gpsession")


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def alter_experiments(path, only=None, **state):
    """As if another gptui, or another machine, had saved them."""
    with Session.write(path) as session:
        session.edit(lambda them: [replace(them[it], **state) for it in only or them])


def alter_outcomes(path, name, field, change):
    """With sound checksums, as if another machine had given these results."""
    with Session.write(path) as session:
        stored = session.experiments[name]
        [batch] = session.packed(stored, stored.runs.copy())
        batch.outcomes[field] += change
        session.store.put_runs([(stored.key, batch)], replacing=True)


def test_a_copy_of_the_file_holds_everything():
    staged = small(
        "試験 [/b] '; --", adfs=[2], stages=[{"cases": 4, "generations": 3}], baseline="a"
    )
    with Session.write(PATH) as session:
        session.add([small("a"), staged], seed=7)
        run(session)
        before = everything_in(session)
    with Session.read(shutil.copy(PATH, "copy ?#%.gpsession")) as session:
        assert everything_in(session) == before
        assert session.experiments[staged.name].settings == staged
        assert session.experiments["a"].seed == small("a").seed(7)
        assert list(session.details(staged.name, 40).program.trees) == ["adf0", "main"]
    assert execute(PATH, "PRAGMA journal_mode") == [("delete",)]


def test_adding_twice_or_with_fewer_runs_changes_nothing():
    finished_session(PATH, small())
    before = PATH.read_bytes()
    finished_session(PATH, small())
    finished_session(PATH, small(runs=5))
    assert PATH.read_bytes() == before


def test_more_runs_extend_an_experiment_as_if_they_had_been_planned():
    finished_session(PATH, small(runs=10))
    finished_session(PATH, small(runs=30))
    with Session.read(PATH) as late, Session.read(finished_session("b", small(runs=30))) as planned:
        assert everything_in(late) == everything_in(planned)
        assert (late.experiments["small"].extended, planned.experiments["small"].extended) == (1, 0)


@pytest.mark.parametrize(
    ("additions", "seed", "message"),
    [
        ([small("new"), small(tournament=3)], 1, '"small": tournament: the session has 7, not 3'),
        ([small("new"), small()], 2, '"small": seed: '),
        ([small("new"), small("new")], 1, '"new": name: is used twice'),
        ([small("new", baseline="smal")], 1, 'no experiment "smal"; did you mean "small"'),
        ([small(f"{n}") for n in range(10_000)], 1, "a session holds 10,000 at most"),
    ],
    ids=["changed", "seed", "twice", "baseline", "limit"],
)
def test_one_refusal_adds_nothing(additions, seed, message):
    before = finished_session(PATH, small()).read_bytes()
    with Session.write(PATH) as session:
        with pytest.raises(InputError, match=message):
            session.add(additions, seed)
        assert list(session.experiments) == ["small"]
    assert PATH.read_bytes() == before


def test_a_population_that_memory_cannot_hold_is_refused():
    with Session.in_memory() as session, pytest.MonkeyPatch.context() as patch:
        patch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 10**9}))
        with pytest.raises(InputError, match=r"population: needs .* GB of memory; 1.0 GB is free"):
            session.add([small(population=10**6)])


def test_runs_of_another_engine_can_be_read_but_not_added_to():
    alter_experiments(finished_session(PATH, small()), engine_version=0)
    with Session.write(PATH) as session:
        assert session.outcomes("small").runs == 40
        with pytest.raises(InputError, match="cannot be mixed"):
            session.add([small(runs=50)])
        with pytest.raises(InputError, match="cannot be mixed"):
            session.add_runs(["small"], 1)


def test_only_the_runs_before_the_first_gap_count():
    with Session.write(PATH) as session:
        session.add([small(runs=10)])
        for numbers in (range(1, 4), range(6, 9)):
            runs = Batch(small(), small().seed(1), numbers).run()
            session.save_runs([pack_runs(small(), runs)])
    with Session.write(PATH) as session:
        assert (session.outcomes("small").runs, session.experiments["small"].saved) == (3, 6)
        assert session.missing_runs("small") == [range(4, 6), range(9, 11)]
        run(session)
        assert session.experiments["small"].runs["run"].tolist() == list(range(1, 11))


@given(st.permutations(range(1, 13)))
def test_runs_may_arrive_in_any_order(order):
    table = RunTable()
    for arrived, number in enumerate(order, start=1):
        outcome = np.zeros(1, OUTCOME)
        outcome["run"] = number
        table.enter(outcome)
        missing = sorted(order[arrived:])
        assert [run for runs in table.missing(12) for run in runs] == missing
        assert table.counted()["run"].tolist() == list(range(1, min(missing, default=13)))


def other_database(path):
    execute(path, "CREATE TABLE notes (text)")


def cut_short(path):
    path.write_bytes(finished_session(Path("whole"), small(runs=300)).read_bytes()[:-40_000])


def newer_format(path):
    execute(finished_session(path, small()), "PRAGMA user_version = 99")


@pytest.mark.parametrize("opener", [Session.read, Session.write])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("seed = 1\n" * 99), "is not a gptui session"),
        (lambda path: path.write_text("x"), "is not a gptui session"),
        (other_database, "is not a gptui session"),
        (cut_short, "is damaged or cut short"),
        (newer_format, "was saved by a newer gptui"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_as_it_was(opener, make, message):
    make(PATH)
    before = PATH.read_bytes()
    with pytest.raises(InputError, match=f"{PATH} {message}"):
        opener(PATH)
    assert PATH.read_bytes() == before


def test_reading_creates_nothing_and_writes_nothing():
    with pytest.raises(InputError, match="does not exist"):
        Session.read(PATH)
    assert not PATH.exists()
    with Session.read(finished_session(PATH)) as session:
        for write in (lambda: session.add([small()]), lambda: run(session)):
            with pytest.raises(InputError, match="reading only"):
                write()


def test_there_is_one_writer_at_a_time_and_any_number_of_readers():
    with Session.write(PATH) as session:
        session.add([small()])
        Path("link").symlink_to(PATH)
        for name in (PATH, "link"):
            with pytest.raises(InputError, match="is open in another gptui"):
                Session.write(name)
        with Session.read(PATH) as reader:
            assert list(reader.experiments) == ["small"]
    Session.write(PATH).close()


def test_save_as_goes_on_in_the_copy_and_replaces_no_file():
    Path("taken").write_text("precious")
    with Session.write(finished_session(PATH, small())) as session:
        with pytest.raises(InputError, match="taken already exists"):
            session.save_as("taken")
        session.save_as("copy")
        session.add_runs(["small"], 5)
        run(session)
    with Session.write(PATH) as original, Session.read("copy") as copy:
        assert (original.outcomes("small").runs, copy.outcomes("small").runs) == (40, 45)
    assert Path("taken").read_text() == "precious"


def test_a_deleted_session_can_be_saved_under_its_own_name():
    with Session.write(finished_session(PATH, small())) as session:
        PATH.unlink()
        session.save_as(PATH)
        with pytest.raises(InputError, match="is open in another gptui"):
            Session.write(PATH)
    with Session.write(PATH) as session:
        assert session.outcomes("small").runs == 40


def test_only_an_empty_file_with_the_suffix_becomes_a_session():
    for path in (PATH, Path("notes.txt")):
        path.touch()
    Session.write(PATH).close()
    with pytest.raises(InputError, match="is not a gptui session"):
        Session.write("notes.txt")
