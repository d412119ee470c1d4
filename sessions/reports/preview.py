"""Previews what was read from a problem's file."""

import numpy as np

from gpengine import Problem
from gpengine.problems.ant.definition import AntProblem
from gpengine.problems.boolean.definition import BooleanProblem
from gpengine.problems.regression.definition import TableProblem
from sessions.formats.document import Document, Table
from sessions.formats.numbers import count

ROWS, COLUMNS, TRAIL_SIDE = 8, 8, 76


def describe_data(problem: Problem) -> str:
    """Describe a problem's data in a phrase, such as "a regression of y on x, in 20 rows"."""
    definition = problem.definition
    if isinstance(definition, AntProblem):
        size = f"{len(definition.trail[0]):,} by {len(definition.trail):,}"
        return f"a trail of {size} cells, with {count(definition.pellets, 'pellet')}"
    inputs, outputs = _short_list(definition.inputs), _short_list(definition.outputs)
    if isinstance(definition, BooleanProblem):
        cares = np.bitwise_count(definition.cares(np.arange(definition.cases))).sum()
        free = definition.cases * len(definition.outputs) - int(cares)
        either = f", with {count(free, 'output value')} left free" if free else ""
        return f"a truth table of {outputs} from {_short_list(definition.inputs[::-1])}{either}"
    rows = count(definition.cases + definition.test_cases, "row")
    return f"a regression of {outputs} on {inputs}, in {rows}"


def preview_document(problem: Problem) -> Document:
    definition, sentence = problem.definition, f"{problem.name} is {describe_data(problem)}."
    if isinstance(definition, AntProblem):
        corner = "\n".join(row[:TRAIL_SIDE] for row in definition.trail[: TRAIL_SIDE // 2])
        table = Table("", ["From the start, facing east"], [[corner]], is_drawing=True)
    elif isinstance(definition, BooleanProblem):
        table = Table("The first cases", ["Inputs", "Outputs"], _first_cases(definition))
    else:
        assert isinstance(definition, TableProblem)
        shown = [*range(min(len(definition.inputs), COLUMNS - 1)), -1]
        names = (*definition.inputs, *definition.outputs)
        rows = [[f"{value:.12g}" for value in row] for row in definition.columns[shown, :ROWS].T]
        table = Table("The first rows", [names[column] for column in shown], rows)
    data = {"problem": problem.name, "description": sentence, "cases": problem.cases}
    return Document([table], [], data, [data], lead=(sentence,))


def _first_cases(problem: BooleanProblem) -> list[list[str]]:
    cases = np.arange(min(problem.cases, ROWS))
    bits = range(len(problem.outputs))
    rows = []
    for case, target, cares in zip(cases, problem.target(cases), problem.cares(cases), strict=True):
        outputs = "".join(str(target >> bit & 1) if cares >> bit & 1 else "-" for bit in bits)
        rows.append([f"{case:0{len(problem.inputs)}b}", outputs])
    return rows


def _short_list(names: tuple[str, ...]) -> str:
    if len(names) <= 6:
        return ", ".join(names)
    return f"{', '.join(names[:3])} and {len(names) - 3:,} more"
