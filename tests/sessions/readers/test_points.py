"""Regression tables as they really come: with categories, gaps, names and a test file."""

from pathlib import Path

import numpy as np
import pytest

from gpengine import Experiment, InputError, Problem
from sessions import Session, load_study, read_problem
from sessions.exports.study_file import study_text
from sessions.readers.text import read_text
from sessions.reports.preview import describe_data, preview_document
from tests.tables import messy_rows, save_rows


def read(text, **settings):
    Path("t.csv").write_text(text)
    return Problem.checked(read_problem("t.csv", **settings))


def columns_of(problem):
    definition = problem.definition
    names = *definition.inputs, *definition.outputs
    return dict(zip(names, definition.table(1, 1).tolist(), strict=True))


def column(*cells):
    return "c,y\n" + "".join(f"{cell},{number + 2}\n" for number, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "inputs"),
    [
        (["M", "F", "F", "M"], {"c=M": [1, 0, 0, 1]}),
        (["yes", "no", "No", "yes"], {"c": [1, 0, 0, 1]}),
        (["red", "", " red ", "NA"], {"c=red": [1, 0, 1, 0]}),
        (
            ["none", "low", "", "low", "none", "low"],
            {"c=low": [0, 1, 0, 1, 0, 1], "c=none": [1, 0, 0, 0, 1, 0]},
        ),
        (list("NSENSE"), {"c=E": [0, 0, 1] * 2, "c=N": [1, 0, 0] * 2, "c=S": [0, 1, 0] * 2}),
        (["10-19", "20-29", "10-19", "10-19"], {"c=20-29": [0, 1, 0, 0]}),
        (["1", "?", "5", "2"], {"c": [1, 2, 5, 2]}),
    ],
)
def test_a_column_becomes_these_inputs(cells, inputs):
    assert columns_of(read(column(*cells))) == inputs | {"y": list(range(2, len(cells) + 2))}


@pytest.mark.parametrize("cells", [["1", "2", "3o", "4"], ["45%", "50%"] * 3, ["a", "b", "a", "3"]])
def test_a_column_that_may_hold_numbers_is_never_guessed_to_be_categorical(cells):
    with pytest.raises(InputError, match=r'line \d: column "c" has .* ignore or categorical'):
        read(column(*cells))
    assert all("=" in name for name in read(column(*cells), categorical="c").definition.inputs)


def test_numbered_categories_are_the_same_however_a_spreadsheet_writes_them():
    assert columns_of(read(column(1, "2.0", 2), categorical="c"))["c=2"] == [0, 1, 1]


def test_a_gap_is_filled_from_the_training_rows_alone():
    Path("test.csv").write_text("y,c\n1,100\n2,\n3,200\n")
    problem = read(column(1, "", 3), test_file="test.csv")
    assert columns_of(problem) == {"c": [1, 2, 3, 100, 2, 200], "y": [2, 3, 4, 1, 2, 3]}
    assert (problem.cases, problem.test_share) == (3, 0)


def test_a_test_file_is_checked_and_is_part_of_the_version():
    Path("test.csv").write_text(column(5, 6))
    first = read(column(1, 2), test_file="test.csv")
    Path("test.csv").write_text(column(5, 7))
    assert read(column(1, 2), test_file="test.csv").name != first.name
    with pytest.raises(InputError, match="test_share: cannot go with a test_file"):
        read(column(1, 2), test_file="test.csv", test_share=0.5)
    Path("test.csv").write_text("d,y\n1,2\n")
    with pytest.raises(InputError, match=r'its test file test.csv: has no column "c"'):
        read(column(1, 2), test_file="test.csv")


def test_a_table_gets_a_test_share_if_it_can_spare_the_rows():
    assert read(column(*range(12))).definition.test_cases == 3
    assert read(column(*range(11))).definition.test_cases == 0
    assert read(column(*range(12)), test_share=0).definition.test_cases == 0


def test_the_preview_says_what_was_done():
    rows = messy_rows(40)
    rows[0]["target"] = rows[1]["E"] = rows[2]["E"] = ""
    problem = Problem.checked(read_problem(save_rows("t.csv", rows)))
    assert preview_document(problem).notes[:-1] == [
        "Each run trains on 29 rows, and tests on 10.",
        "Categorical, and so turned into inputs of 0 and 1: species (3), lambda (2).",
        "Left out, as text with too many different values: id.",
        "Dropped, with no target: 1 row.",
        "Missing values get the median of a run's training rows: E (2).",
        "Constant, and so of no use: site.",
    ]
    assert describe_data(problem).endswith("2 gaps filled; 1 constant; unlike scales")
    assert not np.isnan(problem.definition.table(1, 1)).any()


def test_an_exported_study_reads_the_same_table():
    save_rows("test.csv", messy_rows(9, seed=1))
    options = {"test_file": "test.csv", "categorical": ["site"]}
    experiment = Experiment(
        name="a", problem=read_problem(save_rows("t.csv", messy_rows(40)), **options)
    )
    with Session.write("s") as session:
        session.add([experiment])
    with Session.read("s") as session:
        assert (
            session.experiments["a"].settings.problem.data.input_columns[0].heading
            == "Body mass (g)"
        )
        Path("again.toml").write_text(study_text(session.experiments, ["a"]))
    assert load_study("again.toml").experiments == (experiment,)


@pytest.mark.parametrize("sign", ["\N{MINUS SIGN}", "é", "°", "\N{MICRO SIGN}", "±", "試"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_one_sign_among_numbers_is_read_as_it_was_saved(sign, encoding):
    text = "id,Body mass (g),E,species\n" + f"P1,4101,{sign}0.70374,Adelie\nP2,38,0.6,Gentoo\n" * 3
    Path("t.csv").write_text(text, encoding)
    assert read_text(Path("t.csv")) == text


@pytest.mark.parametrize(
    ("names", "rows"), [("a b a b Total", 4), ("a total a a total", 5), ("a a Total a a", 5)]
)
def test_a_last_row_of_totals_is_no_data(names, rows):
    assert read(column(*names.split())).data.rows == rows
