"""Previews what was read from a problem's file."""

import numpy as np

from gpengine import Problem
from gpengine.problems.ant.definition import AntProblem
from gpengine.problems.boolean.definition import BooleanProblem
from gpengine.problems.regression.definition import TableProblem
from sessions.formats.document import Document, Table
from sessions.formats.numbers import ABSENT, count, short_list
from sessions.wording.tables import describe_test_set, remarks_on

ROWS, COLUMNS, TRAIL_SIDE = 8, 8, 76


def describe_data(problem: Problem, with_remarks: bool = True) -> str:
    """Describe a problem's data in a phrase, such as "a regression of y on x, in 20 rows"."""
    definition = problem.definition
    if isinstance(definition, AntProblem):
        size = f"{len(definition.trail[0]):,} by {len(definition.trail):,}"
        return f"a trail of {size} cells, with {count(definition.pellets, 'pellet')}"
    if isinstance(definition, BooleanProblem):
        cares = np.bitwise_count(definition.cares(np.arange(definition.cases))).sum()
        free = definition.cases * len(definition.outputs) - int(cares)
        either = f", with {count(free, 'output value')} left free" if free else ""
        inputs = short_list(definition.inputs[::-1])
        return f"a truth table of {short_list(definition.outputs)} from {inputs}{either}"
    rows = count(definition.cases + definition.test_cases, "row")
    assert problem.data
    inputs = short_list([column.heading for column in problem.data.input_columns])
    handled = "".join(f"; {remark.brief}" for remark in remarks_on(problem.data) if with_remarks)
    target = problem.data.headings[definition.outputs[0]]
    return f"a regression of {target} on {inputs}, in {rows}{handled}"


def preview_document(problem: Problem) -> Document:
    definition, notes = problem.definition, []
    sentence = f"{problem.name} is {describe_data(problem, with_remarks=False)}."
    if isinstance(definition, AntProblem):
        corner = "\n".join(row[:TRAIL_SIDE] for row in definition.trail[: TRAIL_SIDE // 2])
        table = Table("", ["From the start, facing east"], [[corner]], is_drawing=True)
    elif isinstance(definition, BooleanProblem):
        table = Table("The first cases", ["Inputs", "Outputs"], _first_cases(definition))
    else:
        assert isinstance(definition, TableProblem)
        shown = [*range(min(len(definition.inputs), COLUMNS - 1)), -1]
        names = (*definition.inputs, *definition.outputs)
        rows = [list(map(_cell, row)) for row in definition.columns[shown, :ROWS].T]
        table = Table("The first rows", [names[column] for column in shown], rows)
        assert problem.data
        notes = [describe_test_set(problem), *(it.sentence for it in remarks_on(problem.data))]
    data = {"problem": problem.name, "description": sentence, "cases": problem.cases}
    return Document([table], notes, data | {"notes": notes}, [data], lead=(sentence,))


def _cell(value: float) -> str:
    return ABSENT if np.isnan(value) else f"{value:.12g}"


def _first_cases(problem: BooleanProblem) -> list[list[str]]:
    cases = np.arange(min(problem.cases, ROWS))
    bits = range(len(problem.outputs))
    rows = []
    for case, target, cares in zip(cases, problem.target(cases), problem.cares(cases), strict=True):
        outputs = "".join(str(target >> bit & 1) if cares >> bit & 1 else "-" for bit in bits)
        rows.append([f"{case:0{len(problem.inputs)}b}", outputs])
    return rows
