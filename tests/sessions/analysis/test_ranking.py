"""Methods by problems, from other people's results in long form and from our own runs."""

import csv
import json
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs

from gpengine import InputError
from sessions import Session, import_results, load_study, rank, run, verify
from sessions.formats.latex_format import to_latex
from sessions.reports.ranking import ranking_document
from tests.sessions.made_up import session_with
from tests.tui.cli.commands import gptui

HEADER = "method,problem,seed,rmse\n"


def results(methods=3, problems=10, runs=30):
    """Each method is half as bad again as the one before, and the problems' scales differ."""
    logs = np.random.default_rng(0).normal(0, 0.3, (methods, problems, runs))
    rows = [
        (f"m{method}", f"p{problem}", seed, round(np.exp(log + 0.4 * method + problem), 5))
        for (method, problem, seed), log in np.ndenumerate(logs)
    ]
    return pd.DataFrame(rows, columns=HEADER.strip().split(","))


def imported(table, **options):
    Path("r.csv").write_text(table if isinstance(table, str) else table.to_csv(index=False))
    session = Session.in_memory()
    import_results(session, ["r.csv"], **(options or {"error": "rmse"}))
    return session


def test_a_clear_order_gives_wins_ranks_and_a_winner():
    ranking = rank(imported(results()), baseline="m1")
    assert ranking.mean_ranks == {"m0": 1, "m1": 2, "m2": 3}
    assert ranking.tallies["m0"].wins >= 8
    assert ranking.tallies["m2"].losses >= 8
    assert ranking.tallies["m0"].losses == ranking.tallies["m2"].wins == 0
    assert (
        "m0 has the best mean rank, 1.00, and is better than every other"
        in (ranking_document(ranking).lead[1])
    )


def test_missing_cells_leave_their_problems_out_of_the_ranks_but_not_out_of_the_table():
    table = results(4, 14, runs=3)
    table = table[~((table.method == "m1") & table.problem.isin(["p2", "p5"]))]
    ranking = rank(imported(table))
    medians = table.groupby(["problem", "method"]).rmse.median().unstack().dropna()
    assert ranking.mean_ranks == pytest.approx(medians.rank(axis=1).mean().to_dict())
    logs = np.log(medians).melt()
    theirs = scikit_posthocs.posthoc_wilcoxon(logs, "value", "method", p_adjust="holm")
    document = ranking_document(ranking)
    for pair in document.data["pairs"]:
        assert pair["holm_p_value"] == pytest.approx(theirs.loc[pair["ahead"], pair["behind"]])
    assert len(document.tables[0].rows) == 14
    assert "Left out of the ranks, since a method has no result there: p2, p5." in document.notes


def test_a_method_with_few_results_does_not_take_the_others_problems_away():
    table = results()
    ranking = rank(imported(table[(table.method != "m2") | (table.problem == "p0")]))
    assert (list(ranking.mean_ranks), len(ranking.ranked_problems)) == (["m0", "m1"], 10)


def test_more_of_a_score_is_better_and_it_is_shown_as_given():
    table = results()
    ranking = rank(imported(table, score="rmse"))
    assert list(ranking.mean_ranks) == ["m2", "m1", "m0"]
    [cell, *_] = ranking_document(ranking).data["cells"]
    assert (cell["measure"], cell["value"]) == ("score", pytest.approx(table.rmse[:30].median()))


def test_too_few_problems_are_said_to_be():
    lead = ranking_document(rank(imported(results(2, 2)))).lead
    assert "no pair can differ on only 2 problems. With 2 methods it takes 6." in lead[1]


def test_other_headings_a_failed_run_and_a_second_import():
    text = "Dataset;Algorithm;random_state;MSE test\nd;a;1;0,5\nd;a;2;inf\nd;a;3;0,7\nd;b;1;0,6\n"
    session = imported(text, error="mse test")
    assert [cell.value for cell in rank(session).cells.values()] == [0.7, 0.6]
    assert not any(import_results(session, ["r.csv"], error="mse test").values())


def test_labels_that_differ_only_in_case_or_spacing_are_one():
    ranking = rank(
        imported(HEADER + "GP,A b,1,1\ngp,a  B,2,2\n\uff47\uff50,a b,3,3\nother,A B,1,1\n")
    )
    assert (list(ranking.grid), list(ranking.problems.values())) == (["GP", "other"], ["A b"])
    assert [len(cell.stored.runs) for cell in ranking.cells.values()] == [3, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "\x1b[32ma,p,1,2\n", "line 2: its method has a control character"),
        (HEADER + "a,p,1,0.5\na,p,1,0.6\n", 'line 3: repeats seed 1 of "a" on "p"'),
        (HEADER + "a,p,1,\n", 'line 2: column "rmse" has a missing value'),
        (HEADER + ",p,1,2\n", 'line 2: column "method" has a missing value'),
        ("who,problem,seed,rmse\na,p,1,2\n", "has no column called method"),
        ("method,problem,seed,mse\na,p,1,2\n", '"rmse"'),
    ],
)
def test_bad_results_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        imported(text)


def test_names_stay_text_in_latex():
    table = results(2, 2).replace({"m0": r"a_b \input{x}", "p0": "50% & more"})
    latex = to_latex(ranking_document(rank(imported(table))))
    assert r"50\% \& more" in latex
    assert r"\input" not in latex
    assert latex.count(r"\textbf") == 2


STUDY = """
problems = ["even-3-parity", "even-6-parity", "majority-3"]
[defaults]
runs = 30
population = 100
generations = 10
[[experiment]]
name = "random"
search = "random"
[[experiment]]
name = "gp"
baseline = "random"
"""


def test_our_own_runs_rank_on_effort_where_they_solve_and_else_on_error():
    Path("study.toml").write_text(STUDY)
    with Session.write("s.gpsession") as session:
        session.add(load_study("study.toml").experiments)
        run(session)
    cells = list(csv.DictReader(StringIO(gptui("rank", "--format", "csv").lstrip("\ufeff"))))
    assert {cell["problem"]: cell["measure"] for cell in cells if cell["method"] == "gp"} == {
        "even-3-parity": "success effort",
        "even-6-parity": "error",
        "majority-3": "success effort",
    }
    assert [cell["best"] for cell in cells if cell["method"] == "gp"] == ["1"] * 3
    assert json.loads(gptui("rank", "--format", "json"))["baseline"] == "random"
    assert "did you mean" in gptui("rank", "--baseline", "randon", status=2)
    for kind in ("ranks", "box", "convergence"):
        assert "random" in gptui("plot", kind)
        gptui("plot", kind, "-o", f"{kind}.pdf")
        assert Path(f"{kind}.pdf").read_bytes().startswith(b"%PDF")
    assert "a panel for each problem" in gptui("plot", "success", "-o", "success.svg")


def test_the_commands_import_and_rank():
    results().to_csv("r.csv", index=False)
    gptui("import", "r.csv", "--error", "rmse")
    assert "m0 has the best mean rank" in gptui("rank")
    assert "Final error" in gptui("plot", "box")
    assert "without each generation's error" in gptui("plot", "convergence", status=2)
    assert verify("s.gpsession").is_sound


@pytest.mark.parametrize(("planned", "winner"), [(20, "tournament 3"), (21, None)])
def test_no_winner_is_named_until_the_planned_runs_are_done(planned, winner):
    session = session_with(
        *(
            (f"{method}{n}", solved + n, 20, {"problem": f"even-{n}-parity", "runs": planned} | own)
            for method, solved, own in (("a", 0, {}), ("b", 9, {"tournament": 3}))
            for n in range(2, 9)
        )
    )
    [pair] = ranking_document(rank(session)).data["pairs"]
    assert (pair["holm_p_value"], pair["winner"]) == (2 / 2**7, winner)
