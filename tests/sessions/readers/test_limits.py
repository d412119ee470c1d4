"""Input past the limits is refused in a short message, by a process with little memory."""

import gzip
import os
import resource
import subprocess
from pathlib import Path

import pytest
from pydantic import ValidationError

from gpengine import InputError
from gpengine.schema.settings import SettingError, faults
from sessions import load_study
from sessions.experiments.stored import Experiments
from tests.processes import GPTUI
from tui.forms.experiment_fields import SETTING_FIELDS
from tui.forms.parse_experiment import read_submission
from tui.forms.parse_text import parse_whole_number

MEMORY_CAP = 1500 * 2**20  # Of address space. The libraries take about a third.
MILLION = 10**6
ENTRY = '[[experiment]]\nname = "a"\nproblem = "even-3-parity"\n'
DEAP = "gen\tnevals\tmin\n"

# Each file is a list of texts, and how often each is repeated.
STUDIES = {
    "brackets inside each other": [(ENTRY + "adfs = ", 1), ("[", 500), ("]", 500)],
    "12 brackets": [(ENTRY + "adfs = ", 1), ("{a=", 500), ("1", 1), ("}", 500)],
    "parts in a key": [(ENTRY + "sweep", 1), (".a", 900), (" = [1]", 1)],
    "12 parts": [("[a", 1), ('."]"', 900), ("]", 1)],
    "5,000 characters in a number": [(ENTRY + "runs = ", 1), ("9", 5000)],
    "5,002 characters in a number": [(ENTRY + "sweep.runs = [0x", 1), ("f", 5000), ("]", 1)],
    "characters in quotes": [('seed = "', 1), ('\\"', MILLION)],
    "50 keys": [(ENTRY, 1), ("".join(f"sweep.k{n} = [1, 2]\n" for n in range(15_000)), 1)],
    "10,000 experiments": [(ENTRY, 1), ("".join(f"sweep.k{n} = [1, 2]\n" for n in range(50)), 1)],
    "tables and lists": [("[[experiment]]\n", 5 * MILLION)],
    "words and signs": [(ENTRY + "adfs = [", 1), ("1,", 50 * MILLION)],
    "values, with defaults and sweeps": [
        (f"{ENTRY}sweep.runs = {list(range(1, 10_000))}\nadfs = [", 1),
        ("1,", 100_000),
        ("]", 1),
    ],
    "makes a name of": [(ENTRY + "sweep.adfs = [[", 1), ("1,", 100_000), ("]]", 1)],
}
PROBLEMS = {
    "limit of 1,048,576 rows": ("csv", [("1,2\n", 20 * MILLION)]),
    "line 1: has 200,000,000 characters": ("csv", [("1,", 100 * MILLION)]),
    "line 2: has 2,000,001 values": ("csv", [("x,y\n", 1), ("1," * 2 * MILLION + "\n", 50)]),
    "characters in its row": ("csv", [("x,y\n", 1), ('"\n",' + "11," * 100, 500_000)]),
    "cells; the limit is 50,000,000": ("csv", [("2," * 99 + "2\n", MILLION)]),
    "columns with one name": ("csv", [("a,", 9999), ("y\n", 1), ("2,", 9999), ("2\n", 1)]),
    "has no rows of data": ("csv", [("x,y", 1), ("\n", 20 * MILLION)]),
    "50,000,001 lines": ("csv", [("\N{GRINNING FACE},y\r\n", 1), ("1,2\r\n", 50 * MILLION)]),
    "over the limit of 320 MB": ("csv", [("1,2\n", 500 * MILLION)]),
    "1,048,576 rows": ("pla", [(".i 1\n.o 1\n", 1), ("1 1\n", 20 * MILLION)]),
    "100 keywords": ("pla", [("".join(f".k{n}\n" for n in range(1000)), 1)]),
    "line 3: has 1,000,000 values": ("plu", [(".i 1\n.o 1\n", 1), ("11 ", MILLION)]),
    "cells; the limit is 4,000,000": ("trl", [("##\n", 20 * MILLION)]),
    "line 4: does not fit": ("trl", [("2 2\n", 1), ("##\n", 20 * MILLION)]),
}
RESULTS = {
    "a table's": ("10,000,000 rows", [("generation,success\n", 1), ("1,1\n", 20 * MILLION)]),
    "ECJ's": ("10,000,000 rows", [("0 1 1 1\n", 20 * MILLION)]),
    "DEAP's": ("10,000,000 rows", [(DEAP, 1), ("0\t1\t1\n", 20 * MILLION)]),
    "brackets": ("line 2: has 2 values", [(DEAP + "0 ", 1), ("(", MILLION)]),
    "a run a row": ("runs; the limit is", [("generation,success\n", 1), ("1,1\n", MILLION + 1)]),
    "a long name": (
        "must have 1 to 200 characters",
        [
            (f"experiment,run,generation,success\n{'x' * 100_000},1,1,1\n", 1),
            ("".join(f"a,{n},1,1\n" for n in range(10_000)), 1),
        ],
    ),
}


def write_gzipped(name, parts):
    """A gzip file may be several end to end, so a repeated block is packed only once."""
    with Path(name).open("wb") as file:
        for text, times in parts:
            at_once = max(1, MILLION // len(text))
            blocks, rest = divmod(times, at_once)
            file.write(gzip.compress(text.encode() * at_once) * blocks)
            file.write(gzip.compress(text.encode() * rest))
    return name


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    # Each thread of these reserves address space, and a large machine would start many.
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
    options = {"preexec_fn": cap, "env": os.environ | one_thread, "text": True}
    return subprocess.run([*GPTUI, *arguments], capture_output=True, **options)


def assert_refused(message, *arguments):
    ended = capped(*arguments)
    assert message in ended.stderr
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert len(ended.stderr) < 300


@pytest.mark.parametrize("message", STUDIES)
def test_a_study(message):
    study = write_gzipped("study.toml.gz", STUDIES[message])
    assert_refused(message, "run", "s.gpsession", "--study", study)


@pytest.mark.parametrize("message", PROBLEMS)
def test_a_problem(message):
    suffix, parts = PROBLEMS[message]
    assert_refused(message, "preview", write_gzipped(f"data.{suffix}.gz", parts))


@pytest.mark.parametrize("kind", RESULTS)
def test_results(kind):
    message, parts = RESULTS[kind]
    terms = ["--population", "5"] + (["--solved", ">=1"] if "," not in parts[0][0] else [])
    assert_refused(message, "import", "s.gpsession", write_gzipped("log.gz", parts), *terms)


def test_brackets_and_dots_in_text_and_comments_are_not_counted():
    odd = "[{." * 20
    names = [f'"{odd}\\"1"', f"'{odd}2'", f'"""{odd}"3""""', f"'''{odd}'4'''"]
    entries = (ENTRY.replace('"a"', name) + f"# {odd} ' \n" for name in names)
    Path("study.toml").write_text("".join(entries))
    assert len(load_study("study.toml").experiments) == 4


def test_a_sweep_over_many_files_holds_each_once():
    files = [f"{number}.csv" for number in range(9)]
    for number, file in enumerate(files):
        Path(file).write_text(f"x,y\n{number},2.5\n")
    sweep = f"sweep = {{ runs = [1, 2, 3], problem.file = {files} }}"
    Path("study.toml").write_text(f'[[experiment]]\nname = "a"\n{sweep}')
    assert len({id(each.problem.data) for each in load_study("study.toml").experiments}) == 9


FIELDS = list(SETTING_FIELDS)
TYPED = [
    "9" * 5000,
    "9" * 4000,
    "first 1" + ",000" * 900 + " for 1",
    "1.." + "9" * 400,
    "[" * 500 + "1" * 300,
    "|".join(f"{n}001..{n + 1}000" for n in range(1, 200)),
    "first 1..1000 for 1;" * 200,
    "ladder|then",
]


@pytest.mark.parametrize("key", FIELDS)
def test_whatever_is_typed_is_refused_beside_a_field(key):
    texts = dict.fromkeys(FIELDS, "") | {"name": "a", "problem": "even-3-parity"}
    for text in TYPED[:-1] if key == "name" else TYPED:
        with pytest.raises((SettingError, ValidationError)) as refusal:
            read_submission(texts | {key: text}, Experiments())
        error = refusal.value
        fault = error.fault if isinstance(error, InputError) else faults(error)[0]
        assert "int_max_str_digits" not in fault.message


def test_a_huge_number_in_a_prompt():
    with pytest.raises(ValueError, match=r'^"9{40}" is not a whole number from 1 to 10\.$'):
        parse_whole_number("9" * 5000, 1, 10)
