"""Each problem is the one that its name stands for."""

import math

import numpy as np
import pytest

from gpengine import Experiment, Problem
from gpengine.compiler.entry_points import compiled
from gpengine.problems.built_in import find_problem
from gpengine.run.batch import Batch
from tests.gpengine.interpreter import parse, pellets_eaten
from tests.gpengine.textbook_operators import points

KOZAS_ANT = parse(
    "(if-food-ahead move (progn3 left (progn2 (if-food-ahead move right) (progn2 right"
    " (progn2 left right))) (progn2 (if-food-ahead move left) move)))"
)


def walk_the_draft(grammar, arena, scorer, length):
    grammar.build_draft(arena, length)
    return scorer.walk(arena.graph, grammar.stack[0])


@pytest.mark.parametrize(("steps", "pellets"), [(400, 79), (544, 88), (545, 89), (600, 89)])
def test_kozas_ant(steps, pellets):
    experiment = Experiment(name="ant", problem=Problem(name="santa-fe-ant", steps=steps))
    state = Batch(experiment, 1, range(0)).state
    codes = {each.name: code for each, code in experiment.language.codes.items()}
    prefix = [codes[subtree[0]] for _, subtree in points(KOZAS_ANT)]
    state.genomes.initialiser.grammar.draft[: len(prefix)] = prefix
    arguments = (
        state.genomes.initialiser.grammar,
        state.genomes.arena,
        state.scoring.evaluator,
        len(prefix),
    )
    assert compiled(walk_the_draft, *arguments)(*arguments) == pellets
    assert pellets_eaten(KOZAS_ANT, steps) == pellets


# The formula, then the number and range of the training points, and of any test points.
BENCHMARKS = {
    "quartic": (lambda x: x**4 + x**3 + x**2 + x, (20, -1, 1)),
    "nguyen-1": (lambda x: x**3 + x**2 + x, (20, -1, 1)),
    "nguyen-2": (lambda x: x**4 + x**3 + x**2 + x, (20, -1, 1)),
    "nguyen-3": (lambda x: x**5 + x**4 + x**3 + x**2 + x, (20, -1, 1)),
    "nguyen-4": (lambda x: x**6 + x**5 + x**4 + x**3 + x**2 + x, (20, -1, 1)),
    "nguyen-5": (lambda x: math.sin(x * x) * math.cos(x) - 1, (20, -1, 1)),
    "nguyen-6": (lambda x: math.sin(x) + math.sin(x + x * x), (20, -1, 1)),
    "nguyen-7": (lambda x: math.log((x + 1) * (x * x + 1)), (20, 0, 2)),
    "nguyen-8": (math.sqrt, (20, 0, 4)),
    "nguyen-9": (lambda x, y: math.sin(x) + math.sin(y * y), (100, 0, 1)),
    "nguyen-10": (lambda x, y: math.sin(x + y) + math.sin(x - y), (100, 0, 1)),
    "nguyen-11": (math.pow, (100, 0, 1)),
    "nguyen-12": (lambda x, y: x**3 * (x - 1) + y * (y - 2) / 2, (100, 0, 1)),
    "keijzer-6": (lambda x: sum(1 / i for i in range(1, round(x) + 1)), (50, 1, 50), (120, 1, 120)),
    "pagie-1": (lambda x, y: x**4 / (1 + x**4) + y**4 / (1 + y**4), (676, -5, 5)),
    "vladislavleva-4": (
        lambda *xs: 10 / (5 + math.dist(xs, [3] * 5) ** 2),
        (1024, 0.05, 6.05),
        (5000, -0.25, 6.35),
    ),
    "korns-12": (
        lambda x, y, z, v, w: 2 - 2.1 * math.cos(9.8 * x) * math.sin(1.3 * w),
        (10_000, -50, 50),
        (10_000, -50, 50),
    ),
}


@pytest.mark.parametrize("name", BENCHMARKS)
def test_regression_benchmarks(name):
    formula, *sets = BENCHMARKS[name]
    problem = find_problem(name)
    table = np.stack([problem.table(seed=1, run=run) for run in range(1, 11)])
    *inputs, target = table[0].tolist()
    assert target == pytest.approx(list(map(formula, *inputs, strict=False)))
    parts = np.split(table[:, :-1], [problem.cases], axis=2)[: len(sets)]
    assert table.shape[2] == sum(count for count, *_ in sets)
    for part, (count, low, high) in zip(parts, sets, strict=True):
        assert part.shape[2] == count
        assert low <= part.min() < low + (high - low) / 20
        assert high >= part.max() > high - (high - low) / 20


def test_points_are_redrawn_for_each_run_and_seed():
    tables = [find_problem("quartic").table(*each) for each in [(1, 1), (1, 1), (1, 2), (2, 1)]]
    assert [(table == tables[0]).all() for table in tables] == [True, True, False, False]


@pytest.mark.parametrize(
    ("settings", "centre", "deviation"),
    [
        ({"problem": "keijzer-6"}, 0, 5),
        ({"problem": "quartic", "constants": True}, 0, 2 / math.sqrt(12)),
        ({"problem": "keijzer-6", "constants": [2, 8]}, 5, 6 / math.sqrt(12)),
    ],
    ids=str,
)
def test_random_constants(settings, centre, deviation):
    batch = Batch(Experiment(name="c", generations=0, population=5000, **settings), 1, range(1))
    batch.run()
    arena = batch.state.genomes.arena.graph
    made = slice(arena.terminals, arena.used[0])
    constants = arena.constants[made][arena.nodes[made]["code"] == arena.constant_code]
    assert abs(constants.mean() - centre) < 4 * deviation / math.sqrt(len(constants))
    assert constants.std() == pytest.approx(deviation, rel=0.05)
