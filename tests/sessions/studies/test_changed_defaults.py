"""Experiments that were stored under an old default keep it.

The session in release_0_1_0 was made by that release, from the study beside it. It must never be
made again.
"""

import gzip
import shutil
from pathlib import Path

import pytest

from gpengine import Experiment, InputError
from gpengine.records import OUTCOME
from sessions import Session, compare, editing, load_study, merge, read_problem, run
from sessions.exports.study_file import study_text
from sessions.integrity.replay import replay
from tests.helpers import everything_in, finished_session
from tui.forms.experiment_fields import SETTING_FIELDS
from tui.forms.experiment_form import _starting_texts
from tui.forms.parse_experiment import read_submission

OLD_GOAL = "with 20% held out to within 0.01 on every row"
NEW_GOAL = "with 20% held out to a training R² of 0.999"


@pytest.fixture
def old():
    shutil.copytree(Path(__file__).with_name("release_0_1_0"), ".", dirs_exist_ok=True)
    Path("old").write_bytes(gzip.decompress(Path("session.gpsession.gz").read_bytes()))
    with Session.write("old") as session:
        yield session


def scripted(name, runs=6, representation=None, **rule):
    problem = read_problem("tiny-target.csv", test_share=0.2, **rule)
    given = {"representation": representation} if representation else {}
    return Experiment(name=name, problem=problem, population=20, generations=5, runs=runs, **given)


def in_format_1(session):
    return everything_in(session, fields=OUTCOME.names[:10])


def test_its_runs_replay(old):
    assert all(replay(old, name, number)[0] for name in old.experiments for number in range(1, 7))


def test_its_unchanged_study_and_script_resume_and_extend_it(old):
    old.add(load_study("study.toml").experiments)
    old.add([scripted("plain", runs=12)])
    run(old)
    as_before = finished_session("hits", scripted("plain", 12, "tree", solved="hits", split_seed=0))
    with Session.read(as_before) as expected, Session.read("old") as reopened:
        assert in_format_1(reopened)["plain"] == in_format_1(expected)["plain"]
        assert reopened.experiments["plain"].goal.endswith(OLD_GOAL)


def test_its_study_finds_it_renamed_or_deleted(old):
    old.edit(editing.delete, "staged")
    old.edit(editing.rename, "plain", "first")
    old.add(load_study("study.toml").experiments)
    assert {name: each.saved for name, each in old.experiments.items()} == {"first": 6, "staged": 6}
    assert all(each.goal.endswith(OLD_GOAL) for each in old.experiments.values())


def test_a_new_experiment_beside_it_has_another_goal(old):
    old.add([scripted("new", representation="tree")])
    run(old)
    assert old.experiments["new"].goal.endswith(NEW_GOAL)
    assert not compare(old, "plain", "new").same_goal
    solved = {name: each.runs["solved"].sum() for name, each in old.experiments.items()}
    assert solved["new"] == 0 < solved["plain"]


def test_asking_for_the_new_rule_is_a_change(old):
    with pytest.raises(InputError, match=r'problem: the session has .*"solved": "hits"'):
        old.add([scripted("plain", solved="r2")])


def test_its_exported_study_repeats_it(old):
    Path("again.toml").write_text(study_text(old.experiments, old.experiments))
    with Session.read(finished_session("again", *load_study("again.toml").experiments)) as again:
        assert in_format_1(again) == in_format_1(old)
        assert merge(old, again) == 0


def test_merging_keeps_the_two_rules_apart(old):
    with Session.read(finished_session("new", scripted("plain"))) as new:
        merge(old, new)
    assert old.experiments["plain"].goal.endswith(OLD_GOAL)
    assert old.experiments["new: plain"].goal.endswith(NEW_GOAL)


def test_the_form_starts_a_variant_on_the_same_goal(old):
    plain = old.experiments["plain"].settings
    empty = dict.fromkeys(SETTING_FIELDS, "")
    texts = empty | _starting_texts(old.experiments, plain)
    [variant] = read_submission(texts, old.experiments).experiments
    assert (texts["solved"], variant.problem) == ("hits", plain.problem)


def test_a_new_experiment_gets_the_new_defaults(old):
    old.add([scripted("new")])
    kept, new = (old.experiments[name].settings for name in ("plain", "new"))
    assert (kept.representation, kept.problem.split_seed) == ("tree", 0)
    assert (new.representation, new.problem.split_seed) == ("multi-gene", 1)


def test_a_stage_may_still_have_most_of_a_tables_rows(old):
    problem = read_problem("tiny-target.csv")
    stages = [{"cases": problem["data"].rows - 1, "generations": 3}]
    assert Experiment(name="a", problem=problem, stages=stages).problem.test_share == 0
    stages = [{"cases": 2, "generations": 3}]
    assert Experiment(name="a", problem=problem, stages=stages).problem.test_share == 0.25
