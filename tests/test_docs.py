"""The manual's examples work as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sessions import Session, load_plugin, load_study, run
from sessions.experiments.additions import check_additions
from tests.helpers import small
from tests.tables import save_rows

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    """Examples that name the same session find its runs done."""
    folder = tmp_path_factory.mktemp("examples")
    save_tables(folder)
    for name, mark in {"wind": "wind.csv", "methods": '"circuits"', "tuning": '"mux"'}.items():
        [study] = [text for text in examples("toml") if mark in text]
        (folder / f"{name}.toml").write_text(study)
    return folder


def save_tables(folder):
    """The user's own files that the examples speak of."""
    rows = [
        {"speed": 3 + n / 4, "density": 1.1 + n % 7 / 30, "site": ("coast", "hill")[n % 2]}
        for n in range(40)
    ]
    for n, row in enumerate(rows):
        row["power"] = row["density"] * row["speed"] ** 3 + 99 * (n % 3)
    save_rows(folder / "wind.csv", rows, list(rows[0]))
    save_rows(folder / "new-wind.csv", rows[:3], ["site", "speed", "density"])


@pytest.mark.parametrize("script", [s for s in examples("sh") if s.startswith("gptui")], ids=len)
def test_commands(script, shared_folder, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    assert subprocess.check_output(["sh", "-e", "-c", script], cwd=shared_folder)


PLUGINS = [code for code in examples("python") if "gpengine.plugins.api" in code]


@pytest.mark.parametrize("code", [it for it in examples("python") if it not in PLUGINS], ids=len)
def test_python(code, shared_folder, monkeypatch, capsys):
    monkeypatch.chdir(shared_folder)
    exec(code, {})
    assert capsys.readouterr().out


def test_plugins():
    for number, code in enumerate(PLUGINS):
        assert len(code.splitlines()) < 30
        Path(f"{number}.py").write_text(code)
        load_plugin(f"{number}.py")
    plugins = {"selection": "my-tournament", "fitness": "shared", "staging": "grow-and-shrink"}
    with Session.in_memory() as session:
        session.add(
            [
                small(
                    "all",
                    problem="nguyen-1",
                    functions=["+", "*", "leaky"],
                    variation="brood",
                    **plugins,
                ),
                small("tables", problem="comparator", functions=["vote", "not", "and"]),
            ]
        )
        run(session)
        assert all(each.runs["solved"].any() for each in session.experiments.values())
        runs = session.experiments["all"].runs
        extra = runs["individuals"] - 100 * (runs["generation"] + 1)
        assert (extra % 4 == 0).all()
        assert extra.sum() / (4 * runs["generation"].sum()) == pytest.approx(100 * 0.1 / 1.9, 0.2)


@pytest.mark.parametrize("text", examples("toml"), ids=len)
def test_studies(text):
    save_tables(Path())
    Path("study.toml").write_text(text)
    study = load_study("study.toml")
    check_additions({}, study.experiments, study.seed)
    assert len(study.experiments) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
