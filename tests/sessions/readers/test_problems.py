"""Users' problem files."""

import gzip
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpengine import InputError, Problem, limits
from sessions import Session, load_study, read_problem, run
from sessions.exports.study_file import study_text
from sessions.integrity.replay import replay
from tests.helpers import finished_session, small

POINTS = "width,größe,y\n1.5,2,3\n-0.25,1234.5,0\n4,1e-3,7.125\n"
HALF_ADDER = "a,b,sum,carry\n0,0,0,0\n0,1,1,0\n1,0,1,0\n1,1,0,1\n"


def read(content, name="data.csv", **terms):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Problem.checked(read_problem(name, **terms))


def truths(problem):
    """Each case's outputs, with - where either will do."""
    it, cases = problem.definition, np.arange(problem.cases)
    return [
        "".join(str(on >> k & 1) if cares >> k & 1 else "-" for k in range(len(it.outputs)))
        for on, cares in zip(it.target(cases), it.cares(cases), strict=True)
    ]


def test_points():
    definition = read(POINTS).definition
    assert (definition.inputs, definition.outputs) == (("width", "größe"), ("y",))
    assert definition.table(1, 1).T.tolist() == [[1.5, 2, 3], [-0.25, 1234.5, 0], [4, 1e-3, 7.125]]
    assert read(POINTS, target="WIDTH", ignore="größe").definition.inputs == ("y",)


@pytest.mark.parametrize(
    "saved",
    [
        POINTS.replace(",", ";").replace(".", ","),
        POINTS.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
        POINTS.replace("1234.5", '"1,234.5"'),
        POINTS.replace(",", "\t"),
        POINTS.replace(",", "   "),
        POINTS.replace(",", ", "),
        POINTS.replace("\n", "\r\n\r\n"),
        POINTS.replace("\n", ",,\n"),
        "My data, 2026\n,,\n" + POINTS,
        "My data,,\n" + POINTS,
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(POINTS.split())),
        *(POINTS.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
    ],
    ids=range(14),
)
def test_a_table_as_people_save_it(saved):
    assert read(saved) == read(POINTS)


def test_pmlb_layout():
    table = gzip.compress(b"x\ttarget\tz\n1.0\t2.0\t3.0\n")
    problem = read(table, "192_grapes.tsv.gz")
    assert (problem.name[:11], problem.definition.inputs) == ("192_grapes@", ("x", "z"))


def test_the_same_truth_table_in_each_format():
    words = HALF_ADDER.replace("0", "FALSE").replace("1", "yes").replace(",", ";")
    pla = ".i 2\n.o 2\n.ilb a b\n.ob sum carry\n01 10\n10 10 # or\n11 01\n.e\n"
    plu = ".i 2\n.o 2\n.ilb a b\n.ob sum carry\n.p 1\n252 10 4294967286 8\n.e\n"
    assert read(HALF_ADDER.replace("0", "F").replace("1", "T")) == read(HALF_ADDER)
    assert read("target,a,b\n0,0,0\n1,0,1\n1,1,0\n0,1,1\n").definition.outputs == ("target",)
    assert truths(read(HALF_ADDER)) == ["00", "10", "10", "01"]
    assert read(words) == read(pla, "data.pla") == read(plu, "data.plu") == read(HALF_ADDER)


@pytest.mark.parametrize(
    ("kind", "outputs"),
    [("f", "1 0 0 0"), ("fd", "1 0 - 0"), ("fr", "1 0 - -"), ("r", "1 0 1 1"), ("dr", "1 0 - 1")],
)
def test_pla_types(kind, outputs):
    assert truths(read(f".i 2\n.o 1\n.type {kind}\n00 1\n01 0\n10 -\n")) == outputs.split()


@settings(max_examples=50)
@given(st.lists(st.tuples(*(st.text("01-", min_size=n, max_size=n) for n in (4, 2))), min_size=1))
def test_a_pla_is_the_or_of_its_cubes(cubes):
    def output(case, k):
        matches = (o for i, o in cubes if all(a in (b, "-") for a, b in zip(i, case, strict=True)))
        return max((each[k] for each in matches), key="01-".index, default="0")

    text = ".i 4\n.o 2\n" + "".join(f"{i} {o}\n" for i, o in cubes)
    assert truths(read(text)) == [output(c, 0) + output(c, 1) for c in product("01", repeat=4)]


@settings(max_examples=30)
@given(st.integers(1, 7), st.randoms())
def test_a_plu_gives_back_its_table(inputs, random):
    cases = [(f"{case:0{inputs}b}", random.choice("01")) for case in range(2**inputs)]
    rows = ["".join(each) for each in random.sample(cases, len(cases))]
    lines = (
        " ".join(str(int("".join(bits), 2)) for bits in zip(*rows[n : n + 32], strict=True))
        for n in range(0, len(rows), 32)
    )
    text = f".i {inputs}\n.o 1\n" + "\n".join(lines)
    assert truths(read(text, "t.plu")) == [output for _, output in cases]


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (";", ".")]),
)
def test_numbers_come_back_in_any_dialect(rows, dialect):
    rows, (delimiter, sign) = [*rows, [0.5, 2, 3]], dialect
    lines = (delimiter.join(repr(it).replace(".", sign) for it in row) for row in rows)
    text = "\n".join([delimiter.join("abz"), *lines])
    assert read(text).definition.columns.T.tolist() == rows


@settings(max_examples=150)
@given(st.text('01-.,;"#S \n\tioa', max_size=40), st.sampled_from(["csv", "pla", "plu", "trl"]))
def test_any_text_is_read_or_refused(text, suffix):
    try:
        assert read(".i 1\n.o 1\n" * suffix.startswith("pl") + text, f"t.{suffix}").cases
    except InputError as error:
        assert f"t.{suffix}: " in str(error)  # noqa: PT017


@settings(max_examples=30)
@given(st.lists(st.text("#.", min_size=4, max_size=4), min_size=1, max_size=4))
def test_both_layouts_of_a_trail(rows):
    rows = [".#..", *rows]
    ecj = f"4 {len(rows)}\r\n" + "\r\n".join(row.replace(".", " ").rstrip() for row in rows)
    deap = "\n".join(row[-1] + row[:-1] for row in [*rows[1:], "S#.."])
    assert read(ecj, "t.trl").definition.trail == read(deap, "t.txt").definition.trail == (*rows,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,NA\n2,\n", "has no value of the target"),
        ("name,y\nann,1\nbob,2\ncy,3\n", "has no input"),
        (POINTS.replace(",3\n", "\n"), "line 2: has 2 values, not 3"),
        (POINTS.replace(",0\n", ",0,1\n"), "line 3: has 4 values, not 3"),
        (POINTS.replace("7.125", "inf"), "line 4: has a value that is not finite"),
        (POINTS.replace("7.125", "big"), 'line 4: column "y" has "big", not a number'),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "line 2: has 4 values, not 2"),
        ("1.5\n2.5,3\n3.5,4\n", "line 1: has 1 values, not 2"),
        ("0,1,2\n1.5,2,3\n", "line 1: could be a header or data"),
        ('x,y\n"1,250","2,500"\n', "can be read in two ways"),
        ("x,y\nm,kg\n1.5,2\n", 'line 2: column "x" has "m"'),
        ("y,a\n1,2\n", "say which column is the target"),
        ("a;y\n1,234;2\n", 'line 2: "1,234" can be read in two ways'),
        ("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n0,1,0\n", 'line 6: contradicts .* "y"'),
        (HALF_ADDER.replace("1,1,0,1\n", ""), "name its outputs"),
        (".i 2\n.o 1\n.type fr\n1- 1\n11 0\n", "line 5: contradicts"),
        (".i 2\n.o 1\n.p 2\n1- 1\n", "line 3: .p promises 2 rows"),
        (".i 21\n.o 1\n", "21 Boolean inputs; the limit is 20"),
        ("99999 99999\n#", "cells; the limit is"),
        ("2 2\n###\n", "line 2: does not fit"),
        ("a,b\n", "no rows"),
        (b"PK\x03\x04\0\0", "not plain text"),
    ],
    ids=range(22),
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_limit_is_on_the_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "INPUT_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read(gzip.compress(b"1,2\n" * 2**19), "big.csv.gz")


def test_a_free_output_is_never_wrong():
    problem = read(".i 3\n.o 1\n.ilb a b c\n.type fr\n000 0\n111 1\n")
    with Session.read(finished_session("s", small(problem=problem, runs=3))) as session:
        runs = session.experiments["small"].runs
        assert runs[["solved", "generation", "best_hits"]].tolist() == [(True, 0, 8)] * 3


def test_a_split_and_a_threshold():
    rows = "".join(f"{x},{2 * x + 0.05 * (-1) ** x}\n" for x in range(40))
    problem = read(f"x,y\n{rows}", test_share=0.25, threshold=0.06)
    first, second = (problem.definition.table(1, number) for number in (1, 2))
    assert (problem.cases, sorted(first[0])) == (30, list(range(40)))
    assert set(first[0, 30:]) != set(second[0, 30:])
    experiment = small(
        problem=problem, functions=["+"], constants=False, representation="tree", runs=5
    )
    with Session.read(finished_session("s", experiment)) as session:
        runs = session.experiments["small"].runs
        assert runs["solved"].all()
        assert runs["best_test_error"] == pytest.approx(0.05)
        assert session.details("small", 1).program.trees == {"y": "(+ x x)"}


def test_the_session_keeps_the_data():
    Path("sub").mkdir()
    Path("sub/t.trl").write_text("9 2\n ###\n   #\n")
    study = '[[experiment]]\nname = "a"\nruns = 4\nproblem = { file = "t.trl", steps = 9 }\n'
    Path("sub/study.toml").write_text(study, "utf-16")
    with Session.write("s") as session:
        session.add(load_study("sub/study.toml").experiments)
        Path("sub/again.toml").write_text(study_text(session.experiments, ["a"]))
    assert load_study("sub/again.toml") == load_study("sub/study.toml")
    Path("sub/t.trl").unlink()
    with Session.write("s") as session:
        run(session)
        assert session.experiments["a"].runs["best_hits"].tolist() == [4] * 4
        assert replay(session, "a", 2)[0]
