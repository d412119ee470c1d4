"""The numpy record types for a finished run: its outcome, history and best program."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Raise this with any change that gives other results for the same settings and seed.
ENGINE_VERSION = 1

# A numpy array of numbers, or of one of the record types that this package defines.
Array = NDArray[Any]

# The fields of an outcome that only some runs have, and that are NaN for the rest. A session file
# keeps them in this order, so add any new one at the end.
MEASURES = (
    "best_test_error",
    "train_r2",
    "test_r2",
    "train_rmse",
    "test_rmse",
    "linear_train_r2",  # These are of a linear fit to the same rows.
    "linear_test_r2",
    "linear_train_rmse",
    "linear_test_rmse",
)

OUTCOME = np.dtype(
    [
        ("run", "<i8"),
        ("solved", "?"),
        ("generation", "<i8"),
        ("individuals", "<i8"),
        ("adjusted", "<f8"),
        ("goal_only", "<i8"),  # Individuals, from the generation in which the last stage ends.
        ("best_fitness", "<f8"),
        ("best_hits", "<i8"),
        ("best_size", "<i8"),
        ("best_test_error", "<f8"),  # The mean over the test set, or NaN if there is none.
        ("cpu_seconds", "<f8"),
        *((name, "<f8") for name in MEASURES[1:]),
    ],
    align=True,
)


# One generation, measured on all cases of the goal, or of a simplified stage's problem. `stage`
# is the one in force when it ends.
GENERATION_MEASURES = np.dtype(
    [
        ("best_fitness", "<f8"),
        ("mean_fitness", "<f8"),
        ("fitness_variance", "<f8"),
        ("best_hits", "<i4"),
        ("mean_hits", "<f4"),
        ("mean_size", "<f4"),
        ("stage", "<i4"),
    ]
)
# Where a row of a history stands: its generation, and the run's cost by the end of that.
POSITION = np.dtype([("generation", "<i8"), ("individuals", "<i8")])
HISTORY = np.dtype(GENERATION_MEASURES.descr + POSITION.descr)

# A program is the codes of its primitives in prefix order, one tree after another. A constant's
# code is followed by its value.
CODE = np.dtype("<u2")
CODES_IN_A_NUMBER = 4


def unknown(dtype: np.dtype[Any], count: int) -> Array:
    """Blank records for imported runs, with each measure marked unknown (NaN or -1)."""
    records = np.zeros(count, dtype)
    for field in dtype.names or ():
        if field.startswith(("best_", "mean_", "fitness_")) or field in MEASURES:
            records[field] = np.nan if dtype[field].kind == "f" else -1
    return records


def interpolated_costs(generations: int, population: int, total: int) -> Array:
    """Estimate a run's cumulative cost at the end of each generation from its total alone.

    >>> interpolated_costs(3, 100, 250).tolist(), interpolated_costs(3, 100, 700).tolist()
    ([100, 200, 250], [100, 400, 700])
    """
    if total <= generations * population:  # The last may have ended early.
        return np.minimum(np.arange(1, generations + 1) * population, total)
    costs = np.linspace(total, population, generations)[::-1]
    return costs.round().astype(np.int64)


def is_known(values: Any) -> Any:
    """A mask of the values that are not marked unknown: NaN for floats, and -1 for integers."""
    return ~np.isnan(values) if values.dtype.kind == "f" else values != -1


class FrontMember(NamedTuple):
    """A program on a run's Pareto front of error against size. Its errors are an outcome's."""

    size: int
    fitness: float
    test_error: float
    codes: list[int]


class FinishedRuns(NamedTuple):
    """Runs of one experiment, with a history and a best program for each outcome."""

    outcomes: Array
    histories: list[Array]
    programs: list[NDArray[np.uint16]]
    fronts: Mapping[int, list[FrontMember]] = frozendict()  # By run number, for NSGA-II.
