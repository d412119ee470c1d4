"""The manual's examples work as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sessions import load_study
from sessions.admission import check_additions

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    """Examples that name the same session find its runs done."""
    return tmp_path_factory.mktemp("examples")


@pytest.mark.parametrize("script", [s for s in examples("sh") if s.startswith("gptui")], ids=len)
def test_commands(script, shared_folder, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    assert subprocess.check_output(["sh", "-e", "-c", script], cwd=shared_folder)


@pytest.mark.parametrize("code", examples("python"), ids=len)
def test_python(code, shared_folder, monkeypatch, capsys):
    monkeypatch.chdir(shared_folder)
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("text", examples("toml"), ids=len)
def test_studies(text):
    Path("study.toml").write_text(text)
    study = load_study("study.toml")
    check_additions({}, study.experiments, study.seed)
    assert len(study.experiments) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
