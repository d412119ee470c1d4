import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES
from gpengine.run.batch import Batch
from sessions import Session, verify
from sessions.integrity.damage import damaged_runs
from sessions.storage.packing import pack_runs
from tests.gpengine import strategies
from tests.helpers import finished_session, small
from tests.sessions.damaged import (
    RUN_DAMAGE,
    damaged_copies,
    results_in,
    session_of_every_kind,
    spoil_a_page,
)
from tests.sessions.readers.test_problems import POINTS, read
from tests.sessions.storage.test_migrations import unpack
from tests.sessions.test_importing import gptui
from tests.sessions.test_plugins import copies
from tests.sessions.test_session import alter_experiments, alter_outcomes, execute
from tui.cli.main import commands

PATH = Path("s.gpsession")
BACKUP = Path("s-damaged-1.gpsession")


def of(name):
    return f"experiment = (SELECT id FROM experiment WHERE name = '{name}')"


def test_sound_sessions_pass_and_are_not_changed():
    unpack("1", "old")
    for path in (Path("old"), session_of_every_kind(PATH, runs=4)):
        before = path.read_bytes()
        output = gptui("verify", str(path), "--all", "--repair")
        assert path.read_bytes() == before
    assert "deleted (deleted): 4 runs checked, 4 replayed exactly" in output
    assert "gap: 3 runs checked, 3 replayed exactly" in output
    assert "imported log: 1 run checked, but not replayed: they were imported" in output
    assert not list(Path().glob("*damaged*"))


@settings(max_examples=150)
@given(
    st.one_of(
        map(strategies.experiments, (strategies.BOOLEAN, strategies.REGRESSION, strategies.ANT))
    ),
    strategies.seeds,
)
def test_no_run_that_the_engine_makes_is_called_damaged(experiment, seed):
    experiment = experiment.model_copy(update={"runs": 5})
    with Session.in_memory() as session:
        session.add([experiment])
        session.save_runs([pack_runs(experiment, Batch(experiment, seed, range(1, 6)).run())])
        stored = replace(session.experiments[experiment.name], predates_checksums=True)
        assert damaged_runs(session, stored) == {}


def test_what_plug_ins_are_charged_is_not_taken_for_damage():
    finished_session(PATH, copies(regrow={"looks": 3}, double={"fickle": True}))
    alter_experiments(PATH, predates_checksums=True)
    assert execute(PATH, "SELECT max(individuals) > 1100 FROM outcome") == [(1,)]
    assert "40 runs checked, 3 replayed exactly" in gptui("verify", str(PATH))


@pytest.mark.parametrize("damage", RUN_DAMAGE)
def test_a_damaged_run_is_found_without_a_replay_and_then_repaired(damage):
    expected = results_in(finished_session(PATH, small(runs=8)))
    execute(PATH, damage)
    before = PATH.read_bytes()
    assert "small: 1 damaged run (run 3: " in gptui("verify", str(PATH), "--runs=0", status=1)
    assert PATH.read_bytes() == before
    assert str(BACKUP) in gptui("verify", str(PATH), "--repair")
    assert results_in(PATH) == expected
    assert (verify(PATH, None).is_sound, verify(BACKUP).is_sound) == (True, False)


@pytest.mark.parametrize(
    ("damage", "is_repairable"),
    [
        (f"UPDATE detail SET history = x'00' WHERE run = 3 AND {of('deleted')}", True),
        (f"UPDATE outcome SET best_hits = 0 WHERE run = 3 AND {of('gap')}", True),
        (f"UPDATE outcome SET run = 1 << 40 WHERE run = 3 AND {of('ant')}", True),
        (f"UPDATE outcome SET measures = zeroblob(8) WHERE run = 3 AND {of('points')}", True),
        ("UPDATE experiment SET language = replace(language, 'nand', 'nanb')", True),
        ("UPDATE experiment SET language = '{'", True),
        (f"UPDATE outcome SET best_fitness = 7 WHERE {of('imported log')}", False),
        (f"DELETE FROM outcome WHERE run = 3 AND {of('imported outcomes')}", False),
        (f"UPDATE outcome SET generation = 7 WHERE run = 1 AND {of('imported outcomes')}", False),
        ("UPDATE label SET label = label || 'x'", False),
        ("UPDATE race SET settings = replace(settings, '0.95', '0.96')", False),
        ("UPDATE experiment SET copy = x'00'", True),
        ("UPDATE experiment SET id = 77 WHERE name = 'ant'", True),
        ("UPDATE label SET run = 1", False),
        ("UPDATE race SET settings = '{\"cap\": 0}'", False),
        ("UPDATE race SET baseline = 99", False),
        ("UPDATE attachment SET facts = replace(facts, 'carry', 'curry')", False),
        ("UPDATE attachment SET origin = '{}' WHERE type = 'Declaration'", False),
        ("UPDATE experiment SET seed = seed - 1", True),
        ("""UPDATE experiment SET settings = replace(settings, 'ment":7', 'ment":6')""", True),
        ("""UPDATE experiment SET settings = replace(settings, '"runs":3', '"runs":2')""", True),
        ("""UPDATE experiment SET settings = replace(settings, ':100,', ':101,')""", True),
        ("""UPDATE experiment SET settings = replace(settings, '"ant"', '"aunt"')""", True),
    ],
)
def test_repair_restores_what_it_can_and_leaves_the_rest(damage, is_repairable):
    expected = results_in(session_of_every_kind(PATH, runs=3))
    execute(PATH, damage)
    before = PATH.read_bytes()
    assert not verify(PATH).is_sound
    assert verify(PATH, repair=True).is_sound == is_repairable
    if is_repairable:
        assert results_in(PATH) == expected
    else:
        assert PATH.read_bytes() == before


@pytest.mark.parametrize("table", ["outcome", "detail", "sqlite_autoindex_detail_1"])
def test_a_damaged_page_is_repaired(table):
    expected = results_in(finished_session(PATH, small(runs=1500)))
    spoil_a_page(PATH, table)
    assert not verify(PATH).is_sound
    assert verify(PATH, repair=True).is_sound
    assert results_in(PATH) == expected
    assert verify(PATH).is_sound


def test_a_damaged_note_does_not_keep_a_session_shut():
    finished_session(PATH, small())
    execute(PATH, "UPDATE experiment SET note = CAST(x'61ff' AS TEXT)")
    assert "small" in gptui("report", str(PATH))
    assert [verify(PATH, repair=it).is_sound for it in (False, True, False)] == [False, True, True]


def test_runs_from_other_maths_are_not_replaced():
    finished_session(PATH, small(problem=read(POINTS).model_copy(update={"test_share": 0.3})))
    alter_outcomes(PATH, "small", "best_test_error", 1e-9)
    alter_experiments(PATH, maths="other")
    before = PATH.read_bytes()
    assert "another maths library" in gptui("verify", str(PATH), "--all", "--repair")
    assert PATH.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "cause"), [("plug-in", "--plugin"), ("direct", "they come from engine 99")]
)
def test_what_cannot_be_replayed_is_reported_and_left(name, cause):
    session_of_every_kind(PATH, runs=3)
    LATEST_VERSIONS.clear()
    LOADED_CLASSES.clear()
    alter_experiments(PATH, ["direct"], engine_version=99)
    execute(PATH, f"UPDATE detail SET program = x'00' WHERE run = 1 AND {of(name)}")
    before = PATH.read_bytes()
    output = gptui("verify", str(PATH), "--repair", status=1)
    assert f"{name}: left 1 damaged run" in output
    assert cause in output
    assert PATH.read_bytes() == before


def test_repair_needs_a_session_that_is_there_and_not_in_use():
    assert "does not exist" in gptui("verify", str(PATH), "--repair", status=2)
    assert not PATH.exists()
    with Session.write(finished_session(PATH, small())):
        assert "open in another gptui" in gptui("verify", str(PATH), "--repair", status=2)
        gptui("verify", str(PATH))


def test_a_random_byte_that_changes_anything_is_noticed_and_gives_no_traceback():
    original = session_of_every_kind("original", runs=6)
    expected, changed = results_in(original), 0
    for contents in damaged_copies(original, 40, seed=0):
        PATH.write_bytes(contents)
        results = results_in(PATH)
        if results != expected:
            changed += 1
            assert not verify(PATH, runs=0).is_sound
        shutil.copy(original, "target")
        for command in (
            ["export", PATH, "--generations"],
            ["show", PATH, "direct", 1],
            ["merge", "target", PATH],
            ["verify", PATH, "--repair"],
        ):
            CliRunner().invoke(commands, list(map(str, command)), catch_exceptions=False)
        assert results_in("target")["runs"][: len(expected["runs"])] == expected["runs"]
    assert changed


@pytest.mark.parametrize(
    "change", ["solved = NOT solved", "best_size = best_size + 1", "adjusted = 'x'"]
)
def test_damage_from_before_the_migration_is_found_and_repaired(change):
    expected = results_in(unpack("1", PATH))
    execute(PATH, f"UPDATE outcome SET {change} WHERE run = 2 AND {of('direct')}")
    assert "direct: 1 damaged run (run 2: " in gptui("verify", str(PATH), "--runs=0", status=1)
    assert verify(PATH, repair=True).is_sound
    assert results_in(PATH) == expected


def test_a_damaged_page_of_an_old_format_is_repaired():
    expected = results_in(unpack("1", PATH))
    spoil_a_page(PATH, "sqlite_autoindex_detail_1")
    assert not verify(PATH).is_sound
    assert verify(PATH, repair=True).is_sound
    assert results_in(PATH) == expected
