"""A session stored in each format opens whole. The stored files must never be made again."""

import gzip
import json
from pathlib import Path

import pytest

from sessions import Session, run
from sessions.storage.database import FORMAT_VERSION

FORMATS = Path(__file__).with_name("formats")


def contents(session):
    def of(stored):
        return {
            "name": stored.name,
            "state": [stored.seed, stored.note, stored.cancelled, stored.extended, stored.failure],
            "settings": json.loads(stored.settings.model_dump_json(exclude_defaults=True)),
            "runs": repr(stored.runs.tolist()),
            "histories": repr([each.tolist() for each in session.histories(stored)]),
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


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_session_opens_whole_and_takes_more_runs(version):
    Path("old").write_bytes(gzip.decompress((FORMATS / f"{version}.gpsession.gz").read_bytes()))
    with Session.write("old") as session:
        assert contents(session) == json.loads((FORMATS / f"{version}.json").read_bytes())
        session.add_runs(["own table"], 2)
        run(session)
        assert session.experiments["own table"].saved == 4
