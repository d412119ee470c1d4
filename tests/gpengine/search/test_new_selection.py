"""The manual's new selection, added to a copy of the engine as it says."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.test_docs import ROOT, examples

CHECK = """
from gpengine import Experiment
from sessions import Session, run
from sessions.reports.methods import methods_document
from sessions.analysis.scope import AnalysisScope
from tui.forms.experiment_fields import SETTING_FIELDS, unused_fields

duel = Experiment(name="a", problem="even-3-parity", selection="duel", upset=0.1, runs=5)
assert "upset" in Experiment.model_fields
assert "duel" in SETTING_FIELDS["selection"].presentation.choices()
assert {"upset", "tournament"} & unused_fields([duel]) == {"tournament"}
with Session.in_memory() as session:
    session.add([duel])
    run(session)
    assert session.outcomes("a").successes > 0
    print(*methods_document(AnalysisScope(session, ["a"])).notes)
"""


def test_a_selection_is_one_file_and_one_line():
    shutil.copytree(ROOT / "gpengine", "gpengine", ignore=shutil.ignore_patterns("__pycache__"))
    folder, [source] = Path("gpengine/search/selection"), examples("py3")
    (folder / "duel.py").write_text(source)
    with (folder / "__init__.py").open("a") as file:
        file.write("from gpengine.search.selection import duel\n")
    methods = subprocess.check_output([sys.executable, "-c", CHECK], text=True)
    assert "the selection method was duel" in methods
    assert "the chance of an upset was 0.1" in methods
