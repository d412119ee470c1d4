import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from gpengine import InputError
from sessions import Session, compare, import_results, read_problem
from sessions.plots import PLOTS
from tests.helpers import finished_session, small
from tui.cli.main import commands

RUNS = "run,success,generation,best_fitness\n1,1,6,0\n2,0,50,2.5\n3,1,17,0\n"
ECJ = "0 0.1 0.2 0.2\n1 0.1 0.125 0.2\n2 0.3 1.0 1.0\n"
DEAP = """\
   \t      \t      fitness      \t      size
   \t      \t-------------------\t-------------------
gen\tnevals\tavg\tmax\tmin\tavg\tmax\tmin
0  \t30    \t5  \t9  \t2  \t3.5\t7  \t1
1  \t17    \t4  \t8  \t1e-9\t4.5\t9  \t1
2  \t16    \t3  \t8  \t0  \t5.5\t9  \t1
Best individual: x
"""


def imported(*texts, session=None, **terms):
    files = [Path(f"theirs{n or ''}.csv") for n in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    session = session or Session.in_memory()
    import_results(session, files, **{"population": 30} | terms)
    return session


def outcomes(session, name="theirs"):
    return session.experiments[name].runs[["solved", "generation", "best_fitness"]].tolist()


def gptui(*arguments, status=0):
    result = CliRunner().invoke(commands, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize(
    "text",
    [
        RUNS,
        "Results\n\nRun;Solved;Generation;Best Fitness\n1;TRUE;6;0\n2;no;50;2,5\n;;;\n3;yes;17;0\n",
        "success,generation,best_fitness\n1,6,0\n0,,2.5\n1,17,0\n",
    ],
    ids=range(3),
)
def test_a_row_for_each_run(text):
    session = imported(text, generations=50)
    assert outcomes(session) == [(True, 6, 0), (False, 50, 2.5), (True, 17, 0)]
    assert session.outcomes("theirs").cost.tolist() == [210, 1530, 540]


def test_a_table_with_no_run_column():
    by_generation = imported("generation,success\n0,0\n1,1\n0,0\n1,0\n")
    assert by_generation.outcomes("theirs").solved.tolist() == [True, False]
    by_run = "generation,best_fitness\n12,0\n50,3\n"
    assert outcomes(imported(by_run, solved="<=0")) == [(True, 12, 0), (False, 50, 3)]
    with pytest.raises(InputError, match="number the runs"):
        imported(by_run, by_run + "7,0\n", solved="<=0", name="both")


def test_ecj():
    unsolved = "generation meanFitness bestOfGenFitness bestSoFarFitness\n" + ECJ[:30]
    session = imported(
        ECJ, unsolved, name="ecj", solved=">=1", fitness="adjusted", stopped_early=True
    )
    assert outcomes(session, "ecj") == [(True, 2, 0), (False, 1, 4)]
    assert session.details("ecj", 1).history["best_fitness"].tolist() == [4, 7, 0]


def test_deap():
    session = imported(DEAP + DEAP.replace("1e-9", "1"), solved="<=0.01")
    assert outcomes(session) == [(True, 1, 1e-9), (True, 2, 0)]
    history = session.details("theirs", 1).history
    assert history[["mean_fitness", "mean_size"]].tolist() == [(5, 3.5), (4, 4.5)]


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=5), min_size=1, max_size=4))
def test_each_format_ends_a_run_at_its_first_solution(runs):
    rows = [(n, i, error) for n, errors in enumerate(runs) for i, error in enumerate(errors)]
    expected = [(0 in it, it.index(0) if 0 in it else len(it) - 1, min(it)) for it in runs]
    table = "run,gen,fitness\n" + "".join(f"{n},{i},{error}\n" for n, i, error in rows)
    deap = "gen\tnevals\tmin\n" + "".join(f"{i}\t9\t[{error}.]\n" for _, i, error in rows)
    ecj = "".join(f"{i} 0 {5 - error} 5\n" for _, i, error in rows)
    for text, rule in ((table, "<=0"), (deap, "<=0"), (ecj, ">=5")):
        assert outcomes(imported(text, solved=rule, stopped_early=True)) == expected


@pytest.mark.parametrize(
    ("text", "terms", "message"),
    [
        (RUNS, {"population": None}, "population: .* does not say it"),
        (DEAP, {}, "solved: .* what counts as solved"),
        (ECJ, {"solved": "<=0"}, "higher fitness is better"),
        (ECJ, {"solved": ">=1", "problem": "quartic"}, "say adjusted or raw"),
        (RUNS.replace("2.5", "-1"), {}, "a higher fitness seems to be better"),
        (RUNS.replace("2,0,50", "2,,50"), {}, 'line 3: column "success" has a missing value'),
        (RUNS.replace("2.5", "NA"), {}, 'line 3: column "best_fitness" has a missing value'),
        (RUNS.replace("50", "5.5"), {}, "line 3: generation must be a whole number"),
        (RUNS + "3,1,17,0\n", {}, "line 2: skips a generation|has a run twice"),
        (ECJ.replace("2 0.3", "3 0.3"), {"solved": ">=1"}, "line 3: skips a generation"),
        (ECJ[:-5], {"solved": ">=1"}, "line 3: has 3 values, not 4"),
        ("run,gen,fitness\n1,1,3\n1,2,0\n", {"solved": "<=0"}, "counts_from"),
        (RUNS.replace("17", "18"), {"name": "first"}, "already has a run 3, with other results"),
        (RUNS, {"name": "first", "population": 31}, '"first" has 30'),
        (RUNS, {"name": "first", "solved": "<=0"}, "is solved as its file says"),
        (RUNS, {"solved": "<=3"}, "line 3: its success does not go with <=3"),
        (ECJ + ECJ[:30], {"solved": ">=1"}, "ends unsolved at generation 1 of 2"),
        ("go,gen,success\n1,0,0\n2,0,0\n1,1,0\n2,1,1\n2,5,1\n", {}, "must be called run"),
        (RUNS, {"name": "small"}, "was run by gptui"),
    ],
    ids=range(19),
)
def test_a_failed_import_names_its_cause_and_changes_nothing(text, terms, message):
    with imported(RUNS, session=Session.write("s"), name="first") as session:
        session.add([small()])
        before = Path("s").read_bytes()
        with pytest.raises(InputError, match=message):
            imported(text, session=session, **terms)
        assert Path("s").read_bytes() == before


def test_importing_again_adds_only_new_runs():
    for text, more, terms in (
        (RUNS, "4,0,50,1\n", {}),
        (ECJ, ECJ.replace("1.0", "0.2"), {"solved": ">=1"}),
    ):
        session = imported(text, **terms)
        first = outcomes(session)
        assert outcomes(imported(text, session=session, **terms)) == first
        assert not session.experiments["theirs"].extended
        assert outcomes(imported(text + more, session=session, **terms))[:-1] == first
        assert session.experiments["theirs"].extended


@pytest.mark.parametrize("what", ["--runs", "--generations"])
def test_our_own_exports_come_back(what):
    finished_session("s", small("=1+1"))
    Path("e.csv").write_text(gptui("export", "s", what))
    gptui("import", "t", "e.csv", "--population", "100", "--problem", "even-3-parity")
    ours, theirs = (json.loads(gptui("report", it, "--format", "json")) for it in "st")
    ours["experiments"][0]["cpu_seconds"] = 0
    if what == "--generations":  # They do not have the size of the best program.
        del ours["experiments"][0]["size"]
    assert ours == theirs
    assert gptui("export", "t", what) == gptui("export", "s", what)


def test_errors_are_compared_only_on_a_named_problem():
    session = imported(RUNS, session=Session.write(finished_session("s", small())))
    imported(RUNS, session=session, name="named", problem="Even-3-Parity")
    chances = [compare(session, "small", it, "final_error") for it in ("theirs", "named")]
    assert [each.verdict.interval.estimate is None for each in chances] == [True, False]
    assert compare(session, "small", "theirs").verdict.interval.estimate > 0


@pytest.mark.parametrize("text", ["success,generation\n1,3\n0,9\n", RUNS, DEAP], ids=range(3))
def test_every_command_works_or_says_why_not(text):
    finished_session("s", small())
    Path("it.csv").write_text(text)
    rule = ["--solved", "<=0"] if text == DEAP else []
    gptui("import", "s", "it.csv", "--population", "9", "--problem", "even-3-parity", *rule)
    for command in (
        *(f"{each} s" for each in ("report", "verdicts", "pairs", "problems", "diff", "methods")),
        *("measures s it", "compare s small it", "show s it 1", "plan s it --precision 2", "run s"),
        *(f"export s {each}" for each in ("--runs", "--generations", "--study")),
    ):
        assert "nan" not in gptui(*command.split()).lower().split(), command
    for command in (*(f"plot s {kind} it" for kind in PLOTS), "export s --ioh log"):
        result = CliRunner().invoke(commands, command.split(), catch_exceptions=False)
        assert result.exit_code in (0, 2), command
    assert "was imported" in gptui("decide", "s", "small", "it", status=2)
    assert "tournament" not in gptui("methods", "s", "it", "--baseline", "it")


def with_errors_of(stored, scale):
    rows = stored.runs[["run", "solved", "generation", "best_fitness"]].tolist()
    lines = (f"{run},{int(solved)},{last},{error * scale!r}" for run, solved, last, error in rows)
    return "run,success,generation,best_fitness\n" + "\n".join(lines)


@pytest.mark.parametrize(("error_scale", "factor"), [("sum", 1), ("mean", 1 / 20)])
def test_imported_regression_errors_are_compared_as_means(error_scale, factor):
    session = Session.write(finished_session("ours", small("ours", problem="quartic", runs=40)))
    ours = session.experiments["ours"]
    terms = {"session": session, "problem": "quartic", "population": ours.settings.population}
    text = with_errors_of(ours, factor)

    imported(text, **terms)
    assert compare(session, "ours", "theirs", "final_error").verdict.finding == "none"

    imported(text, error_scale=error_scale, **terms)
    theirs = session.experiments["theirs"]
    assert theirs.outcomes().final_error == pytest.approx(ours.runs["best_fitness"] / 20)
    assert compare(session, "ours", "theirs", "final_error").verdict.finding == "inconclusive"
    assert (theirs.saved, theirs.extended) == (40, False)


def test_an_imported_sum_finds_a_table_that_is_added_later():
    Path("data.csv").write_text("x,y\n1,2\n2,5\n3,3\n4,9\n")
    ours = small("ours", problem=read_problem("data.csv"))
    session = imported(RUNS, problem=ours.problem.name, error_scale="sum")
    session.add([ours])
    theirs = session.experiments["theirs"]
    assert theirs.goal == session.experiments["ours"].goal
    assert theirs.outcomes().final_error.tolist() == [0, 2.5 / 4, 0]


def test_new_runs_cannot_have_another_error_scale():
    session = imported(RUNS, problem="quartic", error_scale="sum")
    with pytest.raises(InputError, match="errors that are a sum"):
        imported(RUNS + "4,0,50,1\n", session=session, problem="quartic", error_scale="mean")
