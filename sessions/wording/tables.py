"""Says what was done to make a user's table fit for regression, and how it is split."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gpengine import Problem
from gpengine.problems.dataset import Dataset
from gpengine.problems.regression.standardising import Standardisation
from sessions.formats.numbers import count, short_list

UNLIKE_SCALES = 1_000  # A ratio of standard deviations.


class Remark(NamedTuple):
    """One thing that a table needed: in a few words, and in full."""

    brief: str
    sentence: str
    changes_data: bool = True


def describe_test_set(problem: Problem) -> str:
    definition = problem.definition
    if not definition.test_cases:
        return "All rows are for training, and there is no test set."
    if not problem.test_share:
        return f"The test file has {count(definition.test_cases, 'row')}."
    return f"Each run trains on {definition.cases:,} rows, and tests on {definition.test_cases:,}."


@lru_cache(maxsize=32)
def remarks_on(data: Dataset) -> list[Remark]:
    return [*_on_reading(data), *_on_values(data)]


def _on_reading(data: Dataset) -> Iterator[Remark]:
    if categorical := [column for column in data.input_columns if column.categories]:
        names = [f"{column.heading} ({len(column.categories)})" for column in categorical]
        yield Remark(
            f"{len(names):,} categorical",
            f"Categorical, and so turned into inputs of 0 and 1: {short_list(names)}.",
        )
    if names := data.facts.get("left_out", []):
        yield Remark(
            f"{short_list(names)} left out",
            f"Left out, as text with too many different values: {short_list(names)}.",
        )
    if rows := len(data.facts.get("dropped_rows", ())):
        yield Remark(
            f"{rows:,} with no target dropped", f"Dropped, with no target: {count(rows, 'row')}."
        )


def _on_values(data: Dataset) -> Iterator[Remark]:
    headings = np.array(list(data.headings.values()), object)
    columns = np.frombuffer(data.body, "<f8").reshape(len(headings), -1)
    gaps = np.isnan(columns).sum(axis=1)
    if gaps.any():
        names = [f"{name} ({n:,})" for name, n in zip(headings, gaps, strict=True) if n]
        yield Remark(
            f"{count(gaps.sum(), 'gap')} filled",
            f"Missing values get the median of a run's training rows: {short_list(names)}.",
        )
    known = (column[~np.isnan(column)] for column in columns)
    spreads = np.array(
        [Standardisation.of(it[None]).deviations[0] if len(it) else 0 for it in known]
    )
    if constant := headings[spreads == 0].tolist():
        sentence = f"Constant, and so of no use: {short_list(constant)}."
        yield Remark(f"{len(constant):,} constant", sentence, changes_data=False)
    varied = spreads[spreads > 0]
    if len(varied) and varied.max() / UNLIKE_SCALES > varied.min():
        yield Remark(
            "unlike scales",
            f"Standard deviations run from {varied.min():.2g} to {varied.max():.2g}. Multi-gene "
            "models standardise the columns, and trees do with standardise = true.",
            changes_data=False,
        )
