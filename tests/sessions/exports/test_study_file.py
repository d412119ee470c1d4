"""An exported study gives the same runs and the same verdicts, or says why it cannot."""

import copy
import subprocess
from contextlib import suppress
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from gpengine import InputError
from gpengine.plugins.declaration import LATEST_VERSIONS, LOADED_CLASSES
from sessions import (
    Race,
    Session,
    compare,
    confirm,
    editing,
    import_results,
    load_plugin,
    load_study,
    merge,
    read_problem,
    run,
)
from sessions.exports.study_file import study_text
from tests.helpers import everything_in, small
from tests.processes import GPTUI

NAMES = ["a", "b", "c", "d", "theirs"]
PLUGIN = """
from pathlib import Path
from typing import NamedTuple

from gpengine.plugins.api import Dataset, problem

@problem("listed")
class Listed(NamedTuple):
    '''A truth table whose outputs are in a file.'''

    def define(self):
        return Dataset.truth_table(["a", "b"], ["y"], list(map(int, Path("outputs").read_text())))
"""


def tiny(name, **settings):
    return small(name, **{"problem": "even-2-parity", "population": 6, "runs": 8} | settings)


def export(session, names=None):
    text = study_text(session.experiments, names or session.experiments)
    Path("study.toml").write_text(text, "utf-8")
    return text


def with_study(session):
    study = load_study("study.toml")
    session.add(study.experiments, study.seed)
    run(session)
    return session


def session_of(*experiments, seed=1):
    session = Session.in_memory()
    session.add(experiments, seed)
    run(session)
    return session


def verdicts(session, names):
    comparisons = {pair: compare(session, *pair) for pair in permutations(names, 2)}
    return {
        pair: (each.family_size, each.analysis.margin, repr(each.verdict))
        for pair, each in comparisons.items()
    }


def assert_repeats(session, chosen=None):
    export(session, chosen)
    again = with_study(Session.in_memory())
    names = list(again.experiments)
    assert everything_in(again).items() <= everything_in(session).items()
    assert verdicts(again, names) == verdicts(session, names)
    return again


def add(session, name, other):
    baseline = other if other in session.experiments else None
    session.add([tiny(name, baseline=baseline)], seed=7 if name == "c" else 1)


def bring(session, _, other):
    Path("theirs.csv").write_text("run,generation,success\n1,3,1\n2,10,0\n")
    baseline = other if other in session.experiments else None
    import_results(session, ["theirs.csv"], population=6, baseline=baseline)


def cancel_midway(session, name, _):
    session.add_runs([name], 5)
    session.edit(editing.set_cancelled, name, True)


def cancel_at_once(session, name, other):
    add(session, name, other)
    session.edit(editing.set_cancelled, name, True)


def race(session, name, other):
    session.set_race(other, name, Race(cap=18, analysis={"margin": 1.25}))


STEPS = [
    add,
    bring,
    cancel_midway,
    cancel_at_once,
    race,
    lambda session, name, _: session.add_runs([name], 3),
    lambda session, name, _: session.edit(editing.delete, name),
    lambda session, name, other: session.edit(editing.swap, name, other),
    lambda session, name, other: session.edit(editing.rename, name, other),
]
PAIRS = st.sampled_from(list(permutations(NAMES, 2)))


@settings(max_examples=25, phases=[Phase.generate])  # Shrinking would take minutes.
@given(
    st.permutations(NAMES),
    st.lists(st.sampled_from([None, *NAMES]), min_size=5, max_size=5),
    st.lists(st.tuples(st.sampled_from(STEPS), PAIRS), min_size=2, max_size=7),
    st.sets(st.sampled_from(NAMES), max_size=2),
)
def test_the_same_runs_and_verdicts_whatever_was_done(order, baselines, steps, left_out):
    session = Session.in_memory()
    for name, baseline in zip(order, baselines, strict=True):
        (bring if name == "theirs" else add)(session, name, baseline)
    for step, names in steps:
        run(session)
        with suppress(InputError):
            step(session, *names)
    run(session)
    chosen = [name for name in session.experiments if name not in left_out]
    expected = {
        name
        for name in chosen
        if session.experiments[name].saved and not session.experiments[name].is_imported
    }
    if not expected:
        return
    again = assert_repeats(session, chosen)
    assert again.experiments.keys() == expected
    assert_repeats(again, list(again.experiments)[-2:])


def test_deleted_and_imported_experiments_still_count():
    session = Session.in_memory()
    bring(session, "theirs", None)
    baselines = {"a": "theirs", "b": None, "c": "b", "gone": "b"}
    session.add(tiny(name, baseline=baseline) for name, baseline in baselines.items())
    run(session)
    session.edit(editing.delete, "gone")
    again = assert_repeats(session)
    assert [compare(again, *pair).family_size for pair in ("bc", "ba", "ab")] == [2, 4, 10]


def test_the_oldest_stays_the_baseline_after_reordering():
    session = session_of(*map(tiny, "abc"))
    session.edit(editing.swap, "a", "c")
    assert assert_repeats(session).experiments.oldest.name == "a"


def test_in_its_own_session_it_changes_nothing():
    session = session_of(tiny("a"), tiny("b", baseline="a"), tiny("c", baseline="a"))
    export(session, ["a", "b"])
    before = verdicts(session, "abc")
    assert verdicts(with_study(session), "abc") == before


def test_a_margin_and_added_runs_are_repeated():
    session = session_of(tiny("a"), tiny("b"))
    race(session, "b", "a")
    run(session)
    repeated = compare(assert_repeats(session), "a", "b")
    assert (repeated.analysis.margin, repeated.extended) == (1.25, True)


def test_a_cancelled_experiment_keeps_its_stricter_verdict():
    session = session_of(tiny("a"), tiny("b"))
    stored = session.experiments["b"]
    planned = stored.settings.model_copy(update={"runs": 20})
    session.edit(lambda _: [copy.replace(stored, settings=planned, cancelled=True)])
    assert assert_repeats(session).experiments["b"].saved == 8


def test_merged_experiments_that_share_a_seed():
    session = session_of(tiny("a"))
    merge(session, session_of(tiny("a", tournament=2)))
    assert len(assert_repeats(session).experiments) == 2


def test_a_seed_is_written_only_where_it_decides_the_runs():
    assert export(session_of(tiny("a"))).startswith("seed = 1\n")
    session = session_of(tiny("a"))
    session.add([tiny("b")], seed=7)
    keys = [line.partition(" =")[0] for line in export(session).splitlines()]
    assert (keys.count("seed"), keys.count("exact_seed")) == (0, 2)


def test_fresh_runs_start_a_family_of_their_own():
    sweep = [tiny(f"t[tournament={size}]", tournament=size, baseline="a") for size in (2, 3, 4)]
    session = session_of(tiny("a"), *sweep)
    session.add_runs(["a"], 2)
    run(session)
    again = assert_repeats(session, ["a", sweep[0].name, sweep[1].name])
    fresh = compare(again, *confirm(again, "t")[:2])
    assert (fresh.family_size, fresh.extended) == (1, False)

    lines = Path("study.toml").read_text().splitlines(keepends=True)
    Path("study.toml").write_text("".join(it for it in lines if not it.startswith("exact_seed")))
    fresh = compare(with_study(Session.in_memory()), "a", sweep[0].name)
    assert (fresh.family_size, fresh.extended) == (2, False)


def test_a_changed_file_is_refused_until_its_version_is_removed():
    Path("data.csv").write_text("x,junk,y\n1,0,2\n2,0,4\n")
    problem = read_problem("data.csv", ignore="junk")
    text, version = export(session_of(tiny("a", problem=problem))), problem["data"].version
    Path("data.csv").write_text("x;junk;y\r\n1;5;2\r\n2;5;4\r\n")
    assert load_study("study.toml").experiments[0].problem.data == problem["data"]

    Path("data.csv").write_text("x,junk,y\n1,0,2\n2,0,5\n")
    with pytest.raises(
        InputError, match=f"data.csv has changed: .* {version}, .* remove `version`"
    ):
        load_study("study.toml")
    Path("study.toml").write_text(text.replace(f'version = "{version}", ', ""))
    assert load_study("study.toml").experiments[0].problem.data != problem["data"]


def test_each_version_of_a_plugin_is_pinned():
    Path("outputs").write_text("0110")
    session = Session.in_memory()
    for name in ("old", "new"):
        Path(f"{name}.py").write_text(f"{PLUGIN}# {name}\n")
        load_plugin(f"{name}.py")
        session.add([tiny(name, problem="listed")])
    run(session)
    again = assert_repeats(session)
    assert again.experiments["old"].settings == session.experiments["old"].settings

    LOADED_CLASSES.clear()
    LATEST_VERSIONS.clear()
    with pytest.raises(InputError, match=r"plugins.listed: is not loaded"):
        load_study("study.toml")
    load_plugin("new.py")
    with pytest.raises(InputError, match=r'"old": plugins.listed.version: new.py has changed'):
        load_study("study.toml")


def test_the_data_that_a_plugin_defines_is_pinned():
    Path("outputs").write_text("0110")
    Path("mine.py").write_text(f"{PLUGIN}# data\n")
    load_plugin("mine.py")
    export(session_of(tiny("a", problem="listed")))
    Path("outputs").write_text("0111")
    command = [*GPTUI, "run", "s.gpsession", "--study", "study.toml", "--plugin", "mine.py"]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert 'the data that "listed" defines has changed' in refused.stderr
    assert (refused.returncode, Path("s.gpsession").exists()) == (2, False)
