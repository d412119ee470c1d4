"""Checks whether two copies of a run agree, for replaying, merging and importing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gpengine.records import OUTCOME, Array
from sessions.storage.packing import StoredRun, measures_of

PARTS = ("outcome", "history", "best program")
# A run's number depends on where it was imported, and its CPU time on the machine.
_RESULTS = [field for field in OUTCOME.names or () if field not in ("run", "cpu_seconds")]


def same_outcome(first: Any, second: Any) -> bool:
    """Whether two outcomes agree in everything but their run numbers and CPU times."""
    # As text, so that one NaN equals another.
    return repr(first[_RESULTS].item()) == repr(second[_RESULTS].item())


def compare_parts(first: StoredRun, second: StoredRun) -> dict[str, bool]:
    """For each part that can be read in both, whether it is the same."""
    comparisons: list[Callable[[Any, Any], bool]] = [same_outcome, _same_history, np.array_equal]
    parts = zip(PARTS, comparisons, first[1:], second[1:], strict=True)
    return {
        part: are_same(in_first, in_second)
        for part, are_same, in_first, in_second in parts
        if in_first is not None and in_second is not None
    }


def _same_history(first: Array, second: Array) -> bool:
    """Costs are left out, since for runs of format 1 they are only estimates."""
    return measures_of(first) == measures_of(second)
