"""Runs with more generations than a history keeps."""

import json

import numpy as np

from gpengine import limits
from gpengine.run.batch import Batch
from gpengine.sampling import sampled_generations
from sessions import Session, compare, verify
from tests.helpers import finished_session, small
from tests.sessions.test_importing import gptui

LAST = 300_000
SETTINGS = {"problem": "even-6-parity", "population": 2, "runs": 2, "search": "random"}


def test_a_long_history_has_every_gain_and_a_sample_of_the_rest():
    sampled, whole = (
        Batch(small(generations=last, **SETTINGS), 1, range(1, 2)).run().histories[0]
        for last in (LAST, limits.WHOLE_HISTORY)
    )
    least = np.minimum.accumulate(whole["best_fitness"])
    gains = np.flatnonzero(np.diff(least) < 0) + 1
    expected = np.union1d(gains, sampled_generations(LAST))
    early = sampled[sampled["generation"] <= limits.WHOLE_HISTORY]
    assert early.tolist() == whole[expected[expected <= limits.WHOLE_HISTORY]].tolist()
    assert len(gains) > 0
    assert len(sampled) < 1000
    assert sampled[-1][["generation", "individuals"]].item() == (LAST, 2 * LAST + 2)


def test_long_runs_are_stored_compared_and_shown():
    long, short = small("long", generations=LAST, **SETTINGS), small("short", **SETTINGS)
    path = finished_session("s", long, short)
    assert verify(path, None).is_sound
    with Session.read(path) as session:
        assert compare(session, "long", "short", "final_error").verdict.costs == (22,)
    measures = json.loads(gptui("measures", path, "long", "--format", "json"))
    generations = [row["generation"] for row in measures["generations"]]
    assert generations == measures["sampled_generations"] == sampled_generations(LAST).tolist()
    assert len(measures["successes_by_generation"]) == len(generations)
    assert str(LAST) in gptui("show", path, "long", "1")
    assert f"long,2,{LAST},0," in gptui("export", path, "long", "--generations")
    for plot in ("performance", "success", "fitness", "size", "run"):
        assert "long" in gptui("plot", path, plot, "long")
