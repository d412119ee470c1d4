import re
from pathlib import Path

import pytest

from gpengine import InputError, Stage
from sessions import load_study
from sessions.experiments.additions import check_additions
from sessions.session import Session
from sessions.studies.built_in import BUILT_IN
from tests.sessions.test_importing import gptui

HEAD = '[defaults]\nproblem = "even-5-parity"\n'
STAGED = """
seed = 4

[defaults]
problem = "even-5-parity"
adfs = [4, 4]
runs = 20

[[experiment]]
name = "direct"
runs = 30

[[experiment]]
name = "staged"
baseline = "direct"
stages = [{ cases = 16, generations = 20 }]
sweep = { "stages.0.generations" = [5, 10], "stages.0.cases" = [8, 16] }
"""


def load(text, encoding="utf-8"):
    Path("study.toml").write_bytes(text.encode(encoding))
    return load_study("study.toml")


def entry(name, *lines):
    return "\n".join(["[[experiment]]", f'name = "{name}"', *lines, ""])


def test_a_sweep_is_the_product_of_its_lists():
    study = load(STAGED)
    assert study.seed == 4
    assert [(each.name, each.runs, each.baseline) for each in study.experiments] == [
        ("direct", 30, None),
        ("staged[generations=5,cases=8]", 20, "direct"),
        ("staged[generations=5,cases=16]", 20, "direct"),
        ("staged[generations=10,cases=8]", 20, "direct"),
        ("staged[generations=10,cases=16]", 20, "direct"),
    ]
    assert study.experiments[3].stages[0] == Stage(cases=8, generations=10)


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + STAGED,
        STAGED.replace("\n", "\r\n"),
        STAGED.replace("even-5-parity", "Even-5-Parity"),
        STAGED.replace('"stages.0.cases"', "stages.0.cases").replace(
            '"stages.0.generations"', "stages.0.generations"
        ),
    ],
    ids=["byte-order mark", "CRLF", "capitals", "dotted keys"],
)
def test_files_as_people_save_them(variant):
    assert load(variant) == load(STAGED)


def test_a_swept_baseline_pairs_on_the_keys_that_both_sweep():
    study = load(
        HEAD
        + entry("plain", "sweep = { population = [50, 99] }")
        + entry("adf", 'baseline = "plain"', "sweep = { adfs = [true, [2, 3]], population = [99] }")
    )
    assert [(each.name, each.baseline) for each in study.experiments[2:]] == [
        ("adf[adfs=true,population=99]", "plain[population=99]"),
        ("adf[adfs=[2,3],population=99]", "plain[population=99]"),
    ]


def test_a_sweep_may_take_one_of_its_own_members_as_baseline():
    study = load(HEAD + entry("t", 'baseline = "t[tournament=7]"', "sweep = {tournament = [3, 7]}"))
    assert [each.baseline for each in study.experiments] == ["t[tournament=7]", None]


def test_swept_keys_that_end_alike_are_named_in_full():
    sweep = 'sweep = { generations = [9], "stages.0.generations" = [2], problem.first_cases = [8] }'
    [member] = load(HEAD + entry("s", "stages = [{ cases = 4 }]", sweep)).experiments
    assert member.name == "s[generations=9,stages.0.generations=2,first_cases=8]"
    assert member.problem.cases == 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            HEAD + entry("a", "tornament = 3"),
            'experiment "a": unknown key "tornament"; did you mean',
        ),
        (HEAD + "pop = 3\n" + entry("a"), '[defaults]: unknown key "pop"'),
        ("sead = 1\n" + HEAD + entry("a"), 'unknown key "sead"; did you mean "seed"?'),
        ("runs = 5\n" + HEAD + entry("a"), '"runs" belongs under [defaults]'),
        (HEAD + entry("a", "seed = 2"), '"seed" belongs at the top'),
        (HEAD + entry("a", "runs = 0"), 'experiment "a": runs: must be at least 1'),
        (entry("a"), 'experiment "a": problem: is required'),
        (HEAD + "[[experiment]]", "experiment 1: name: must be given"),
        (HEAD + '[experiment]\nname = "a"', "write [[experiment]], with double brackets"),
        (HEAD + entry("a") + entry("a"), 'experiment "a": name: is used twice'),
        (HEAD, "has no [[experiment]]"),
        ("seed = ", "is not valid TOML"),
        (HEAD + entry("a", "sweep = { runs = 5 }"), 'sweep: "runs" must be a list'),
        (HEAD + entry("a", "sweep = { runs = [5, 5] }"), 'sweep: "runs" lists a value twice'),
        (HEAD + entry("a", "sweep = { runz = [5] }"), 'unknown key "runz"'),
        (HEAD + entry("a", "sweep = { stages.0.cases = [5] }"), '"stages.0.cases" is not among'),
        (
            HEAD + entry("a", "sweep = { runs = [5, 6] }") + entry("b", 'baseline = "a"'),
            'experiment "b": baseline: 2 members of "a"',
        ),
        (
            HEAD + entry("a", "[experiment.sweep]", *(f"{k} = {[*range(999)]}" for k in "xyz")),
            "has more than the limit of 10,000 experiments",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_named_with_its_file(text, message):
    with pytest.raises(InputError, match=f"^study.toml: .*{re.escape(message)}"):
        load(text)


def test_another_encoding_gives_the_same_study():
    assert load(STAGED, "utf-16") == load(STAGED)


def test_a_missing_study_lists_the_built_in_ones():
    with pytest.raises(InputError, match=r"nowhere: no such file.*quick-start"):
        load_study("nowhere")


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_studies_can_be_added(name):
    study = load_study(name)
    check_additions({}, study.experiments, study.seed)
    assert len(study.experiments) == 1 or any(each.baseline for each in study.experiments)


def test_the_thesis_study_has_170_experiments_and_7_baselines():
    experiments = load_study("incremental-parity").experiments
    baselines = {each.name: each for each in experiments if not each.stages}
    assert (len(experiments), len(baselines), {each.runs for each in experiments}) == (
        177,
        7,
        {500},
    )
    for staged in filter(lambda each: each.stages, experiments):
        baseline = baselines[staged.baseline]
        assert (staged.problem, staged.adfs) == (baseline.problem, baseline.adfs)


def test_a_budget_goes_from_a_study_to_its_methods_text_and_its_export():
    Path("budget.toml").write_text(
        '[defaults]\nproblem = "even-3-parity"\nevaluations = 3000\n'
        '[[experiment]]\nname = "alone"\n[[experiment]]\nname = "both"\ngenerations = 50\n'
    )
    experiments = load_study("budget.toml").experiments
    assert [each.generations for each in experiments] == [None, 50]
    with Session.write("s") as session:
        session.add(experiments)
    methods = " ".join(gptui("methods", "s", "alone").split())
    assert "the budget of evaluations was 3,000" in methods
    assert "last generation" not in methods
    Path("again.toml").write_text(gptui("export", "s", "--study"))
    assert load_study("again.toml").experiments == experiments


def test_a_member_knows_its_sweep_whatever_that_is_called():
    Path("odd.toml").write_text(
        '[[experiment]]\nname = "a[b=1]"\nproblem = "quartic"\nsweep = { tournament = [2, 3] }\n'
    )
    with Session.write("s") as session:
        session.add(load_study("odd.toml").experiments)
    with Session.read("s") as session:
        member = session.experiments.oldest.settings
    assert (member.sweep, member.membership.values) == ("a[b=1]", (("tournament", "2"),))
    assert member.model_copy(update={"name": "copy"}).sweep is None
