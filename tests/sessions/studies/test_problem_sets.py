from pathlib import Path

import pytest

from gpengine import InputError
from sessions import Session, load_study, rank, run
from sessions.exports.study_file import study_text
from sessions.studies.problem_sets import SUITES

METHODS = """
[[experiment]]
name = "a"
[[experiment]]
name = "b"
baseline = "a"
sweep = {"population, generations" = [[100, 40], [400, 10]], tournament = [2, 7]}
"""


def study(text, path="study.toml"):
    Path(path).write_text(text)
    return load_study(path).experiments


def test_each_baseline_is_on_the_same_problem_and_coupled_keys_advance_together():
    experiments = {it.name: it for it in study(f'problems = ["quartic", "parity"]\n{METHODS}')}
    assert len(experiments) == (1 + 5) * (1 + 4)
    candidates = [it for it in experiments.values() if it.baseline]
    assert all(experiments[it.baseline].problem == it.problem for it in candidates)
    assert {(it.population, it.generations) for it in candidates} == {(100, 40), (400, 10)}


@pytest.mark.parametrize("suite", SUITES)
def test_every_suite_loads(suite):
    experiments = study(f'problems = "{suite}"\n[[experiment]]\nname = "a"')
    assert len({it.problem.name for it in experiments}) == len(SUITES[suite])


def test_a_folder_is_found_from_the_study_and_gives_only_its_tables():
    Path("work/data").mkdir(parents=True)
    rows = "".join(f"{x},{x * x},{x % 3}\n" for x in range(40))
    for name in ("two.csv", "one.CSV", ".~lock.one.csv", "~$two.csv", "README.md"):
        Path("work/data", name).write_text(f"x,wanted,z\n{rows}{len(name)},1,1\n")
    text = 'problems = "data"\n[[experiment]]\nname = "a"\nproblem = {target = "wanted"}'
    experiments = study(text, "work/study.toml")
    assert [it.name for it in experiments] == ["a[problem=one]", "a[problem=two]"]
    assert [it.heading for it in experiments[0].problem.data.input_columns] == ["x", "z"]


def test_an_exported_study_repeats_the_grid():
    small = "[defaults]\nruns = 2\npopulation = 20\n"
    experiments = study(f'problems = ["even-3-parity", "majority-3"]\n{small}{METHODS}')
    with Session.in_memory() as session:
        session.add(experiments)
        run(session)
        assert len(rank(session).grid) == 5
        assert study(study_text(session.experiments, session.experiments)) == experiments


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("problems = []", "at least one problem"),
        ("problems = 3", "must list names, files, folders"),
        ('problems = ["nguyen", "nguyen-7"]', 'two problems called "nguyen-7"'),
        ('problems = "."', "has no file that ends in .csv"),
        ('problems = ["gone.csv"]', "gone.csv"),
        ('problems = ["quartik"]', 'did you mean "quartic"'),
        ('problems = "parity"\nproblem = "quartic"', "cannot go with a problem"),
        ('sweep = {"population, generations" = [[1, 2], [3]]}', "lists, of 2 values each"),
        ('sweep = {"runs, population" = [[1, 20]], runs = [2]}', '"runs" is swept twice'),
    ],
)
def test_a_mistake_is_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        study(f'[[experiment]]\nname = "a"\n{settings}')
