"""Checks whether two copies of a run agree, for replaying, merging and importing."""

import operator
from collections.abc import Callable
from math import isnan
from typing import Any

from gpengine.records import MEASURES, OUTCOME, Array
from sessions.storage.packing import StoredRun, measures_of

PARTS = ("outcome", "history", "best program")
# A run's number depends on where it was imported, and its CPU time on the machine. A linear fit is
# no result of the run, and its last digits depend on the linear algebra library.
_RESULTS = [
    field
    for field in OUTCOME.names or ()
    if field not in ("run", "cpu_seconds") and not field.startswith("linear_")
]
_ADDED_LATER = MEASURES[1:]  # Runs that were saved in format 1 lack these.


def same_outcome(first: Any, second: Any) -> bool:
    """Whether two outcomes agree in every result that both have."""
    fields = [
        field
        for field in _RESULTS
        if field not in _ADDED_LATER or not (isnan(first[field]) or isnan(second[field]))
    ]
    # As text, so that one NaN equals another.
    return repr(first[fields].item()) == repr(second[fields].item())


def compare_parts(first: StoredRun, second: StoredRun) -> dict[str, bool]:
    """For each part that can be read in both, whether it is the same."""
    comparisons: list[Callable[[Any, Any], bool]] = [same_outcome, _same_history, operator.eq]
    parts = zip(PARTS, comparisons, first.parts, second.parts, strict=True)
    return {
        part: are_same(in_first, in_second)
        for part, are_same, in_first, in_second in parts
        if in_first is not None and in_second is not None
    }


def _same_history(first: Array, second: Array) -> bool:
    """Costs are left out, since for runs of format 1 they are only estimates."""
    return measures_of(first) == measures_of(second)
