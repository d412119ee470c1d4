"""A user's own problem, as data: a truth table, a table of points or a trail."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from gpengine import limits
from gpengine.attachment import Attachment
from gpengine.errors import InputError
from gpengine.problems.ant.definition import AntProblem
from gpengine.problems.boolean.definition import AND, NAND, NOR, OR, BooleanProblem
from gpengine.problems.definition import Definition
from gpengine.problems.primitives import Constants
from gpengine.problems.regression.benchmarks import KOZA
from gpengine.problems.regression.definition import TableProblem, operators
from gpengine.records import Array

TRUTH_TABLE, POINTS, TRAIL = "truth table", "regression table", "trail"
_RESERVED = re.compile(r"constant|(arg|adf|part)\d.*|[-+]?\.?\d.*")


class InputColumn(NamedTuple):
    """A column of a user's table, and the inputs of programs that stand for it."""

    heading: str
    inputs: tuple[str, ...]
    categories: tuple[str, ...] = ()  # Sorted, so "", for a missing value, comes first.

    @property
    def indicated(self) -> tuple[str, ...]:
        """The categories that have an input, which is 1 for that category and otherwise 0."""
        return indicated_categories(self.categories)


def indicated_categories(categories: Sequence[str]) -> tuple[str, ...]:
    """A missing value needs no input of its own, and nor does the first of two categories."""
    skips_first = len(categories) == 2 or "" in categories[:1]
    return tuple(categories[1:] if skips_first else categories)


class Dataset(Attachment):
    """The data of a user's problem. Make one with `truth_table`, `points` or `trail`."""

    @classmethod
    def truth_table(
        cls,
        inputs: Sequence[str],
        outputs: Sequence[str],
        targets: ArrayLike,
        cares: ArrayLike = -1,
    ) -> Self:
        """A Boolean problem, given a target number for each case.

        In case c, input k is bit k of c, and output k is bit k of `targets[c]`. An output counts
        only in the cases where its bit of `cares` is set.
        """
        check_table_size(len(inputs), len(outputs))
        values = np.empty((2, 2 ** len(inputs)), "<i8")
        if np.shape(targets) != values[0].shape:
            raise InputError(f"needs a target for each of its {values.shape[1]:,} cases")
        values[0], values[1] = targets, cares
        if (values[0] >> len(outputs)).any():
            raise InputError(f"has a target that is not from 0 to {2 ** len(outputs) - 1}")
        values[1] &= 2 ** len(outputs) - 1
        values[0] &= values[1]
        names = program_names([*inputs, *outputs])
        facts = {"inputs": names[: len(inputs)], "outputs": names[len(inputs) :]}
        return cls({"kind": TRUTH_TABLE} | facts, values.tobytes(), {})

    @classmethod
    def points(cls, inputs: Sequence[str], target: str, rows: ArrayLike) -> Self:
        """A regression problem. Each row has a value for each input, and then the target."""
        if np.isnan(table := np.asarray(rows, "<f8")).any():
            raise InputError("has a value that is not finite")
        return cls.table(inputs, target, table)

    @classmethod
    def table(cls, inputs: Sequence[str], target: str, table: Array, **facts: Any) -> Self:
        """Like `points`, but an input may be NaN, for a missing value. These facts may be added:

        - `test_rows`: how many of the last rows are a fixed test set.
        - `categories`: each categorical column's first input, from 0, its heading and its values.
        - `left_out`: the names of text columns that are not used.
        - `dropped_rows`: the places, from 0, of the file's rows that had no target.
        """
        if table.ndim != 2 or table.shape[1] != len(inputs) + 1 or not (inputs and len(table)):
            raise InputError("needs at least one row, with a value for each input and the target")
        limits.check(len(table), limits.DATA_ROWS, "rows")
        limits.check(len(inputs), limits.DATA_COLUMNS, "inputs")
        limits.check(table.size, limits.DATA_CELLS, "cells")
        if np.isinf(table).any():
            raise InputError("has a value that is not finite")
        *names, output = program_names([*inputs, target])
        return cls(
            {"kind": POINTS, "inputs": names, "outputs": [output]}
            | {key: value for key, value in facts.items() if value},
            table.T.tobytes(),
            {"headings": [*inputs, target]} if [*names, output] != [*inputs, target] else {},
        )

    @classmethod
    def trail(cls, has_food: ArrayLike) -> Self:
        """An ant problem, given a grid of food. The ant starts at the top left, facing east."""
        grid = np.asarray(has_food, np.bool_)
        limits.check(grid.size, limits.TRAIL_CELLS, "cells")
        if grid.ndim != 2 or not grid.any():
            raise InputError("has no food")
        text = np.where(grid, np.uint8(ord("#")), np.uint8(ord(".")))
        return cls({"kind": TRAIL}, b"\n".join(map(bytes, text)), {})

    @property
    def kind(self) -> str:
        return self.facts["kind"]

    @property
    def rows(self) -> int:
        """The number of rows of a regression table, or 0 for other data."""
        return len(self.body) // (8 * len(self.facts["inputs"]) + 8) if self.kind == POINTS else 0

    @cached_property
    def headings(self) -> dict[str, str]:
        """What the user called each input and output, by the name that programs have for it."""
        names = [*self.facts["inputs"], *self.facts["outputs"]]
        return dict(zip(names, self.origin.get("headings", names), strict=True))

    @cached_property
    def input_columns(self) -> list[InputColumn]:
        """The columns that a regression table's inputs come from, in order."""
        names, columns, start = self.facts["inputs"], [], 0
        categorical = {first: rest for first, *rest in self.facts.get("categories", ())}
        while start < len(names):
            heading, categories = categorical.get(start, (self.headings[names[start]], ()))
            stop = start + max(len(indicated_categories(categories)), 1)
            columns.append(InputColumn(heading, tuple(names[start:stop]), tuple(categories)))
            start = stop
        return columns

    def as_problem(self, name: str) -> dict[str, Any]:
        """The `Problem` settings for this data.

        The name includes the version, so that other data makes another goal.
        """
        return {"name": f"{program_names([name])[0].lstrip('_')}@{self.version}", "data": self}

    def read_from(self, origin: Mapping[str, Any]) -> Self:
        """A copy that records where the data was read from."""
        return type(self)(self.facts, self.body, {**self.origin, **origin})


def check_table_size(inputs: int, outputs: int) -> None:
    """Refuse a truth table with too few or too many inputs or outputs."""
    if not (inputs and outputs):
        raise InputError("needs at least one input and one output")
    limits.check(inputs, limits.BOOLEAN_INPUTS, "Boolean inputs")
    limits.check(outputs, limits.BOOLEAN_OUTPUTS, "Boolean outputs")


@lru_cache(maxsize=32)
def define(data: Dataset, test_share: float, split_seed: int) -> Definition:
    """Build the problem that a dataset defines, holding out `test_share` of a regression table."""
    if data.kind == TRAIL:
        return AntProblem(trail=tuple(data.body.decode().split()))
    inputs, outputs = tuple(data.facts["inputs"]), tuple(data.facts["outputs"])
    if data.kind == TRUTH_TABLE:
        targets, cares = np.frombuffer(data.body, "<i8").reshape(2, -1)
        return BooleanProblem(
            family="a truth table of your own",
            inputs=inputs,
            outputs=outputs,
            functions=(AND, OR, NAND, NOR),
            target=targets.take,
            cares=cares.take,
        )
    columns = np.frombuffer(data.body, "<f8").reshape(len(inputs) + 1, -1)
    return TableProblem(
        inputs=inputs,
        outputs=outputs,
        functions=operators(KOZA),
        constants=Constants.between(-1, 1),
        columns=columns,
        held_out=data.facts.get("test_rows") or round(test_share * columns.shape[1]),
        has_fixed_test="test_rows" in data.facts,
        split_seed=split_seed,
    )


def program_names(names: Iterable[str]) -> list[str]:
    """Turn column names into unique words that cannot be mistaken for other parts of a program."""
    words: dict[str, None] = {}
    for name in names:
        printable = "".join(letter if letter.isprintable() else " " for letter in name)
        word = re.sub(r"[\s(),]+", "_", printable).strip("_")[: limits.NAME_LENGTH] or "x"
        word = f"_{word}" if _RESERVED.fullmatch(word) else word
        repeats = 0
        while word in words:
            word, repeats = f"{word}_", repeats + 1
            limits.check_so_far(repeats + 1, limits.EQUAL_NAMES, "columns with one name")
        words[word] = None
    return list(words)
