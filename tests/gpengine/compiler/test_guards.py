"""The guards of compiled plug-ins, each called from a tiny entry in place of the engine's."""

import math
from pathlib import Path

import numpy as np
import pytest

from gpengine.cancellation import Cancellation
from gpengine.compiler.entry_points import compiled
from gpengine.kernels.random import Random
from gpengine.plugins.faults import PluginError, reporting_plugin_errors
from gpengine.plugins.wrappers import LoopBudgets
from gpengine.population import Population
from gpengine.run.batch import Batch
from sessions import load_plugin
from tests.helpers import small

HEADER = """import math
from typing import NamedTuple
import numpy as np
from gpengine.plugins.api import *
"""
# Each is an expression of the int `n` or the float `x`, a sound value, faulty ones and their fault.
EXPRESSIONS = [
    ("7 // n", 2, [0], "division by zero"),
    ("7 % n", 4, [0], "division by zero"),
    ("divmod(7, n)[0]", 2, [0], "division by zero"),
    ("7.0 // x", 2, [0], "division by zero"),
    ("7.0 % n", 4, [0], "division by zero"),
    ("12 >> n", 2, [-1, 64], "a shift"),
    ("3 ** n", 1, [-1], "negative power"),
    ("int(x / x * 3)", 1, [0], "cannot be made an int"),
    ("math.floor(3 / x)", 1, [0, 1e-30], "cannot be made an int"),
    ("round(3 / x)", 1, [0], "cannot be made an int"),
    ("np.int64(3 / x)", 1, [0], "cannot be made an int"),
    ("min(random.below(n), 0) + 3", 2**20, [0, -1, 2**20 + 1], "from 1 to 2"),
    ("random.below(x) + 3", 1, [2.5], "a whole number"),
    ("random.below(x / x) + 3", 1, [0], "a whole number"),
    ("random.chance(2 * x / x) + 2", 1, [0], "cannot be NaN"),
]
BRANCHES = "".join(
    f"        if self.case == {case}: return float({row[0]})\n"
    for case, row in enumerate(EXPRESSIONS)
)
ARITHMETIC = f"""{HEADER}
@selection("idea")
class Idea(NamedTuple):
    case: int = 0
    x: float = 0.0

    def select(self, population, random):
        x, n = self.x, int(self.x)
{BRANCHES}        return 0.0
"""
LOOPS = f"""{HEADER}
@kernel
def count_to(end):
    total = 0
    while total != end:  # helper
        total += 1
    return total

@kernel
def naturals():
    number = 0
    while number >= 0:
        yield number
        number += 1

@selection("idea")
class Idea(NamedTuple):
    case: int = 0
    turns: int = 0

    def prepare(self, population):
        for _ in range(self.turns):  # prepare
            pass

    def select(self, population, random):
        while self.case == 1:  # outer
            count_to(1000)
            for _ in range(1000):
                pass
        for _ in range(3):
            count_to(-1 if self.case == 2 else 0)
        for _ in range(10**18 if self.case == 3 else self.turns):  # huge
            pass
        if self.case == 4:
            try:
                count_to(-1)
            except Exception:
                pass
        if self.case == 5:
            for _ in naturals():  # generator
                pass
        if self.case == 6:
            while True: pass  # bare
        if self.case == 7:
            for turn in range(10**18):
                if turn == 3:
                    return turn
        if self.case == 8:
            for _ in range(1000):  # costly
                count_to(2000)
        return 3
"""


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr("gpengine.plugins.wrappers.MIN_LOOP_BUDGET", 10**6)


def select(selection, population, random):
    return selection.select(population, random)


def prepare(selection, population, random):
    selection.prepare(population)


def apply_own(chain, a, b, results):
    chain.apply_plugin(chain.operation, a, a, b, results)


def load(source):
    Path("idea.py").write_text(source)
    load_plugin("idea.py")


def call(entry, population=100, **settings):
    experiment = small(selection="idea", population=population, plugins={"idea": settings})
    individuals = Population.allocate(10, 1, 0, False, Cancellation().flag)
    with reporting_plugin_errors(experiment.plugins):
        arguments = Batch(experiment, 1, range(0)).state.selection, individuals, Random.allocate()
        return compiled(entry, *arguments)(*arguments)


def line_with(text, source):
    return source[: source.index(text)].count("\n") + 1


@pytest.mark.parametrize("case", range(len(EXPRESSIONS)), ids=[row[0] for row in EXPRESSIONS])
def test_a_faulty_operand_is_traced_to_its_line(case):
    expression, sound, faulty, message = EXPRESSIONS[case]
    load(ARITHMETIC)
    assert call(select, case=case, x=sound) == 3
    for value in faulty:
        line = line_with(f"float({expression})", ARITHMETIC)
        with pytest.raises(PluginError, match=f"idea.py, line {line}: .*{message}"):
            call(select, case=case, x=value)


@pytest.mark.parametrize(
    ("case", "loop"),
    [
        (1, "outer"),
        (2, "helper"),
        (3, "huge"),
        (4, "helper"),
        (5, "generator"),
        (6, "bare"),
        (8, "costly"),
    ],
)
def test_the_loop_that_does_not_end_is_the_one_named(case, loop):
    load(LOOPS)
    with pytest.raises(PluginError, match=f"line {line_with(f'# {loop}', LOOPS)}: .*never end"):
        call(select, case=case)


def test_the_budget_is_exact_and_prepare_has_one_that_grows_with_the_population():
    load(LOOPS)
    budget = LoopBudgets.of(100, 8).usual
    assert call(select, turns=budget) == 3
    with pytest.raises(PluginError, match="never end"):
        call(select, turns=budget + 1)
    pairs_and_cases = 1000**2 * 8
    call(prepare, population=1000, turns=pairs_and_cases)
    with pytest.raises(PluginError, match=f"line {line_with('# prepare', LOOPS)}: .*never end"):
        call(prepare, turns=pairs_and_cases)


def test_a_huge_range_that_is_left_early_is_no_fault():
    load(LOOPS)
    assert call(select, case=7) == 3


def test_a_try_block_works_as_it_does_in_python():
    load(f"""{HEADER}import numba
def one_or_two(fails):
    try:
        if fails:
            raise ValueError
        return 1
    except Exception:
        return 2
unguarded, guarded = numba.njit(one_or_two), kernel(one_or_two)

@selection("idea")
class Idea(NamedTuple):
    fails: bool = False

    def select(self, population, random):
        return guarded(self.fails) + unguarded(self.fails)
""")
    assert [call(select, fails=fails) for fails in (False, True)] == [2, 4]


def test_recursion_is_refused_at_its_line():
    source = LOOPS.replace("total += 1", "total += count_to(end - 1)")
    load(source)
    line = line_with("total += count_to", source)
    with pytest.raises(PluginError, match=f"line {line}: compiled code cannot call itself"):
        call(select)


def test_a_regression_function_may_meet_any_float_but_must_end():
    source = f"""{HEADER}
@regression_function("idea")
class Idea(NamedTuple):
    def apply(self, a, b):
        while a == 5:
            pass
        return a / b if a > 0 else a % b + math.floor(a / b)
"""
    load(source)
    experiment = small(problem="quartic", functions=["idea"])
    a, results = np.array([1.0, -1.0]), np.zeros(2)
    arguments = (
        Batch(experiment, 1, range(0)).state.scoring.evaluator.arithmetic.plugins,
        a,
        np.zeros(2),
        results,
    )
    entry = compiled(apply_own, *arguments)
    entry(*arguments)
    assert results[0] == math.inf
    assert math.isnan(results[1])
    a[0] = 5
    with (
        pytest.raises(PluginError, match=r"line 9: .*never end"),
        reporting_plugin_errors(experiment.plugins),
    ):
        entry(*arguments)
