"""A session stored in each format opens whole. The stored files must never be made again."""

import gzip
import hashlib
import json
import shutil
from pathlib import Path

import pytest

from gpengine.errors import InputError
from gpengine.records import GENERATION_MEASURES
from sessions import Session, run, verify
from sessions.analysis.pooling import find_sweeps
from sessions.plugins import load_plugin
from sessions.storage.migrations import FORMAT_VERSION
from tests.sessions.test_session import execute

FORMATS = Path(__file__).with_name("formats")
TABLES = ("data@fde3b8", "points@b4ac62")  # The regression tables among their problems.


def unpack(name, path):
    Path(path).write_bytes(gzip.decompress((FORMATS / f"{name}.gpsession.gz").read_bytes()))
    return Path(path)


def write_out_old_rule(experiments):
    for settings in (each["settings"] for each in experiments):
        if settings["problem"]["name"] in TABLES and "threshold" not in settings["problem"]:
            settings["problem"]["solved"] = "hits"


def outcomes_of(stored):
    """The fields that format 1 had."""
    return [outcome[:11] for outcome in stored.runs.tolist()]


def histories_of(session, stored):
    return [each[list(GENERATION_MEASURES.names)].tolist() for each in session.histories(stored)]


def contents(session):
    def of(stored):
        return {
            "name": stored.name,
            "state": [stored.seed, stored.note, stored.cancelled, stored.extended, stored.failure],
            "settings": json.loads(stored.settings.model_dump_json(exclude_defaults=True)),
            "runs": repr(outcomes_of(stored)),
            "histories": repr(histories_of(session, stored)),
            "labels": session.labels(stored),
        }

    experiments = session.experiments
    return {
        "experiments": list(map(of, (*experiments.values(), *experiments.deleted))),
        "programs": [
            str(session.details(it, 1).program) for it in experiments if experiments[it].saved
        ],
        "races": [[*pair, race.cap] for pair, race in experiments.races.items()],
    }


def test_a_session_of_format_1_opens_whole_and_takes_more_runs():
    expected = json.loads((FORMATS / "1.json").read_bytes())
    write_out_old_rule(expected["experiments"])
    with Session.write(unpack("1", "old")) as session:
        assert contents(session) == expected
        session.add_runs(["own table"], 2)
        run(session)
        assert session.experiments["own table"].saved == 4


def digests(session):
    """As 0.1.0 wrote them for the session with every kind of experiment."""

    def of(stored):
        numbers = [] if stored.deleted else stored.runs["run"]
        programs = [str(session.details(stored.name, it).program) for it in numbers]
        runs = repr([outcomes_of(stored), histories_of(session, stored), programs])
        state = stored.seed, stored.note, stored.cancelled, stored.extended, stored.deleted
        return {
            "state": [*state, stored.saved],
            "settings": json.loads(stored.settings.model_dump_json(exclude_defaults=True)),
            "runs": hashlib.sha256(runs.encode()).hexdigest()[:16],
        }

    return list(map(of, (*session.experiments.values(), *session.experiments.deleted)))


def test_every_kind_of_experiment_is_read_whole_with_no_change_to_a_read_only_file():
    expected = json.loads((FORMATS / "1-every-kind.json").read_bytes())
    write_out_old_rule(expected)
    path = unpack("1-every-kind", "old")
    before = path.read_bytes()
    path.chmod(0o444)
    with Session.read(path) as session:
        assert digests(session) == expected
        assert [it.name for it in find_sweeps(session.experiments)["sweep"]][-1].endswith("0.9]")
        assert session.details("plug-ins", 1).history["individuals"][0] == 30
    assert path.read_bytes() == before


def test_every_kind_of_experiment_resumes_and_its_seeds_give_the_same_runs():
    shutil.copy(FORMATS / "1-every-kind-plugins.txt", "manual.py")
    load_plugin("manual.py")
    with Session.open(path := unpack("1-every-kind", "old")) as session:
        before = digests(session)
        assert execute(path, "PRAGMA user_version") == [(1,)]
        run(session)
    assert execute(path, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    with Session.read(path) as session:
        changed = [new for old, new in zip(before, digests(session), strict=True) if new != old]
        assert [it["settings"]["name"] for it in changed] == ["majority-5", "not begun"]
    results = verify(path, runs=None).results
    # Another processor may give real numbers other last digits.
    others = [it.message for it in results if it.status != "sound" and "maths" not in it.message]
    assert [it.partition(":")[0] for it in others] == ["theirs", "log"]


def test_a_follower_of_an_old_file_sees_it_migrated_and_extended():
    with Session.read(path := unpack("1", "old")) as follower:
        with Session.write(path) as writer:
            writer.add_runs(["own table"], 2)
            run(writer)
        follower.follow()
        assert follower.experiments["own table"].saved == 4


def test_a_copy_of_an_old_session_takes_more_runs():
    with Session.read(unpack("1", "old")) as session:
        session.save_as("copy")
        session.add_runs(["own table"], 2)
        run(session)
    assert verify("copy").is_sound


def test_a_migration_that_cannot_be_saved_leaves_the_file_as_it_was():
    path = unpack("1", "old")
    before = path.read_bytes()
    with Session.write(path) as session:
        with session.database.transaction(as_stored=True) as connection:
            connection.execute("PRAGMA max_page_count = 1")  # It may not grow, as on a full disk.
        with pytest.raises(InputError, match="disk is full"):
            session.add_runs(["own table"], 2)
    assert path.read_bytes() == before
