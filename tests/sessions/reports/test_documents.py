import csv
import json
import re
from io import StringIO
from itertools import permutations

import pytest

from gpengine.stats import Interval
from gpengine.stats.analysis import Analysis
from sessions import Session, compare, run
from sessions.exports.runs import write_runs
from sessions.formats import Format
from sessions.formats import numbers as figures
from sessions.reports.comparison import comparison_document
from sessions.reports.measures import measures_document
from sessions.reports.summary import report_document
from sessions.reports.sweep import sweep_document
from tests.helpers import small
from tests.sessions.made_up import session_with


def report(session, format):
    return Format(format).write(report_document(session.experiments, Analysis()))


def test_json_report_gives_null_for_what_is_absent_or_unbounded():
    session = session_with(("some", 3, 4, {}), ("none", 0, 4, {}), ("new", 0, 0, {"runs": 1}))
    some, none, new = json.loads(report(session, "json"))["experiments"]
    assert some["successes_by_generation"] == [0] * 5 + [3] * 6
    assert (some["runs"], some["successes"], some["individuals"]) == (4, 3, 2900)
    assert some["success_effort"]["estimate"] == pytest.approx(2900 / 3)
    assert (none["effort"]["estimate"], none["effort"]["high"]) == (None, None)
    assert (new["runs"], new["provisional"]) == (0, True)


def test_the_table_flags_what_a_reader_should_doubt():
    table = report(session_with(("few", 3, 40, {"runs": 50}), ("none", 0, 40, {})), "table")
    few, none = table.splitlines()[2:4]
    assert few.split()[:2] == ["few", "3/40†"]
    assert "3*" in few
    assert "no solution" in none
    assert "over " in none


@pytest.mark.parametrize(
    ("format", "name", "written"),
    [
        ("table", "[/b] x[i] :smile:", "[/b] x[i] :smile:"),
        ("csv", "=1+1", "'=1+1"),
        ("csv", 'a,"b"', '"a,""b"""'),
        ("markdown", "a|*b* <i>", r"a\|\*b\* \<i\>"),
        ("latex", "[a_b] & 5% $x$ \\", r"{[}a\_b{]} \& 5\% \$x\$ \textbackslash{}"),
        ("json", "試験", '"試験"'),
    ],
)
def test_names_stay_text(format, name, written):
    session = session_with(("a", 5, 10, {}), (name, 5, 10, {}))
    assert written in report(session, format)
    assert written in Format(format).write(comparison_document(compare(session, "a", name)))


def test_csv_report_holds_the_json_reports_values():
    session = session_with(("a", 5, 10, {}))
    [row] = csv.DictReader(StringIO(report(session, "csv")))
    [record] = json.loads(report(session, "json"))["experiments"]
    assert float(row["effort_high"]) == record["effort"]["high"]


def test_runs_csv():
    text = StringIO()
    write_runs(session_with(("-a", 1, 2, {})).experiments.values(), text)
    assert [line.split(",")[:4] for line in text.getvalue().splitlines()] == [
        ["experiment", "run", "success", "generation"],
        ["'-a", "1", "1", "5"],
        ["'-a", "2", "0", "10"],
    ]


@pytest.mark.parametrize(
    ("form", "value", "text"),
    [
        (figures.amount, 2865.78, "2,870"),
        (figures.amount, 999_960, "1.00M"),
        (figures.amount, 41_250_000_000, "41.2G"),
        (figures.ratio, 0.996, "0.996"),
        (figures.ratio, 9.996, "10.0"),
        (figures.ratio, 0.0432, "0.043"),
        (figures.percent, 0.9999, "99.99"),
        (figures.percent, 0.00004, "0.004"),
        (figures.percent, 1, "100"),
        (figures.duration, 3725, "1:02:05"),
    ],
)
def test_figures(form, value, text):
    assert form(value) == text


def test_an_interval_with_no_estimate_reads_as_a_bound():
    assert figures.with_limits(Interval(None, 2.509, float("inf")), figures.ratio) == "over 2.50"
    assert figures.with_limits(Interval(None, 0, 0.5), figures.ratio) == "under 0.50"


EXTREMES = [
    small("no success", problem="even-6-parity", runs=12),
    small("s[all=1]", problem="even-2-parity", runs=12, baseline="no success"),
    small("s[at=0]", problem={"name": "even-2-parity", "first_cases": 1}, generations=0, runs=12),
    small("single", runs=1),
]


def test_extreme_experiments_give_true_statements_in_every_document():
    analysis = Analysis()
    with Session.in_memory() as session:
        session.add(EXTREMES)
        run(session)
        session.add([small("not run")])
        names = list(session.experiments)
        documents = [measures_document(session, name, analysis) for name in names]
        documents += [
            comparison_document(compare(session, *pair)) for pair in permutations(names, 2)
        ]
        documents += [sweep_document(session.experiments, "s", "effort_ratio", analysis)]
    for document in documents:
        for write in (each.write for each in Format):
            assert not re.search(r"\b(nan|inf|None)\b", write(document))
    leads = [document.lead[0] for document in documents]
    assert leads[0] == "no success: no solution in 12 runs, P under 24.2%."
    assert leads[2] == "s[at=0]: E 100 (100–433), j = 0, 12/12 solved by j."
    assert leads[4] == "Provisional. not run: no runs yet."


def test_measures_by_generation_come_from_every_runs_history():
    with Session.in_memory() as session:
        session.add([small(runs=250)])
        run(session)
        last = measures_document(session, "small", Analysis()).data["generations"][-1]
        runs = session.experiments["small"].runs
    assert last["best_of_run_fitness"]["estimate"] == pytest.approx(runs["best_fitness"].mean())
    assert last["running"] == (runs["generation"] == 10).sum()


def test_a_one_sided_claim_is_rounded_down():
    assert [figures.rounded_down(value) for value in (1.599, 0.999, 2.0)] == [
        "1.59",
        "0.99",
        "2.00",
    ]


def measured(*experiments):
    session = Session.in_memory()
    session.add(experiments)
    run(session)
    return session


def test_a_simplified_stage_is_never_averaged_with_the_goal():
    stage = {"problem": "even-2-parity", "generations": 6}
    session = measured(small(problem="even-6-parity", population=20, stages=[stage]))
    histories = list(session.histories(session.experiments["small"]))
    assert len({int((history["stage"] == 0).sum()) for history in histories}) > 1
    data = measures_document(session, "small", Analysis()).data
    for rows, cases in ((data["simplified"]["even-2-parity"], 4), (data["generations"], 64)):
        for row in rows:
            fitness, hits = (row[f"average_of_generation_{key}"] for key in ("fitness", "hits"))
            assert fitness["estimate"] + hits["estimate"] == pytest.approx(cases)


def test_test_error_is_reported_only_where_there_is_a_test_set():
    weak = small("weak", problem="keijzer-6", functions=["neg"], constants=False)
    session = measured(weak, small("full", problem="keijzer-6"), small("a"), small("b"))
    better = compare(session, "weak", "full", measure="test_error")
    assert "full ends with less test error than weak" in comparison_document(better).lead[0]
    untested = comparison_document(compare(session, "a", "b", measure="test_error"))
    assert untested.lead == (
        "No verdict: it takes the test error of both sides, and that is not known.",
    )
    assert "best_test_error" not in untested.data
    write_runs(session.experiments.values(), stream := StringIO())
    rows = {row["experiment"]: row for row in csv.DictReader(StringIO(stream.getvalue()))}
    assert float(rows["full"]["best_test_error"]) == session.outcomes("full").test_error[-1]
    assert rows["a"]["best_test_error"] == ""


@pytest.mark.parametrize("format", Format)
def test_huge_and_infinite_errors_are_reported_as_such(format):
    wild = {"problem": "keijzer-6", "functions": ["exp", "log"], "population": 1, "generations": 2}
    session = measured(small("a", **wild), small("b", **wild))
    assert session.outcomes("a").final_error.max() == float("inf")
    for document in (
        measures_document(session, "a", Analysis()),
        comparison_document(compare(session, "a", "b")),
    ):
        assert not re.search(r"(?i)\bnan\b|Infinity|e\+\d+T", Format(format).write(document))
