"""Verdicts, confirmations and reports on a user's table."""

from pathlib import Path

import numpy as np
import pytest

from gpengine import Experiment
from gpengine.stats import Analysis
from sessions import Session, compare, confirm, import_results, load_study, run
from sessions.analysis.scope import AnalysisScope
from sessions.exports.runs import write_runs
from sessions.reports.methods import methods_document
from sessions.reports.summary import report_document
from tests.tables import messy_rows, noisy_problem, save_rows

SHORT = {"problem": noisy_problem(), "population": 50, "generations": 10, "runs": 16}


@pytest.fixture
def session():
    with Session.in_memory() as session:
        session.add([Experiment(name=f"g[genes={n}]", genes=n, **SHORT) for n in (1, 6)])
        run(session)
        yield session


def test_the_verdict_is_on_paired_test_errors(session):
    verdict = compare(session, "g[genes=1]", "g[genes=6]").verdict
    one, six = (stored.runs["best_test_error"] for stored in session.experiments.values())
    assert (verdict.measure, verdict.finding, verdict.paired_splits) == ("test_error", "better", 16)
    assert verdict.interval.estimate == np.mean(six < one)


def test_a_confirmation_shares_new_splits(session):
    names = confirm(session, "g")
    run(session)
    old, rival, best = (session.experiments[name].runs for name in ("g[genes=6]", *names))
    assert rival["linear_test_r2"].tolist() == best["linear_test_r2"].tolist()
    assert not set(best["linear_test_r2"]) & set(old["linear_test_r2"])
    assert compare(session, *names).verdict.paired_splits == 16


def test_at_equal_cost_a_model_has_the_error_that_it_would_have_ended_with(session):
    stored = session.experiments["g[genes=6]"]
    shorter = stored.settings.model_copy(update={"generations": 4})
    with Session.in_memory() as other:
        other.add([shorter])
        run(other)
        expected = other.outcomes(stored.name).final_error
    assert stored.outcomes().error_history(np.arange(16), 250)[0] == pytest.approx(expected)


def test_the_report_leads_with_r_squared_beside_a_linear_fit(session):
    document = report_document(session.experiments, Analysis())
    table, runs = document.tables[0], session.experiments["g[genes=6]"].runs
    assert table.columns[2:] == ["Train R²", "Test R²", "Train RMSE", "Test RMSE", "Size"]
    assert [row[0] for row in table.rows] == ["g[genes=1]", "g[genes=6]", "Linear fit"]
    record = document.data["experiments"][1]
    assert record["test_r2"]["estimate"] == np.median(runs["test_r2"])
    assert record["linear"]["test_rmse"]["estimate"] == np.median(runs["linear_test_rmse"])


def test_exported_runs_come_back_with_their_measures(session):
    with Path("runs.csv").open("w") as file:
        write_runs([session.experiments["g[genes=6]"]], file)
    import_results(session, ["runs.csv"], name="copy")
    ours, copy = (session.experiments[name].runs["test_r2"] for name in ("g[genes=6]", "copy"))
    assert ours.tolist() == copy.tolist()


def test_the_methods_text_describes_the_model_and_the_splits(session):
    text = " ".join(methods_document(AnalysisScope(session, list(session.experiments))).notes)
    for phrase in ("multi-gene", "the most genes in a model was 1 or 6", "same split", "sign test"):
        assert phrase in text
    assert "depth" not in text


def test_a_study_with_a_setting_of_trees_stays_on_trees_together():
    save_rows("t.csv", messy_rows(40))
    study = '[defaults]\nproblem = { file = "t.csv" }\n[[experiment]]\nname = "base"\n'
    study += '[[experiment]]\nname = "deep"\nmax_depth = 9\n'
    with Session.in_memory() as session:
        for more in ("", '[[experiment]]\nname = "later"\n[[experiment]]\nname = "g"\ngenes = 3\n'):
            Path("study.toml").write_text(study + more)
            session.add(load_study("study.toml").experiments)
        settings = [stored.settings for stored in session.experiments.values()]
    assert [each.representation for each in settings] == ["tree", "tree", "tree", "multi-gene"]
    assert [each.population for each in settings] == [500, 500, 500, 250]
