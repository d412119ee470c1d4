from dataclasses import dataclass
from math import isfinite
from typing import Any

from gpengine.stats import Interval


@dataclass(frozen=True)
class Document:
    """One result twice over: as a table of text for people, and as exact values for programs."""

    columns: list[str]
    rows: list[list[str]]  # The first cell of a row is its label.
    notes: list[str]
    data: dict[str, Any]
    records: list[dict[str, Any]]  # The part of the data that makes the rows of a CSV file.


def interval_data(interval: Interval) -> dict[str, Any]:
    values = {"estimate": interval.estimate, "low": interval.low, "high": interval.high}
    return {
        key: value if value is not None and isfinite(value) else None
        for key, value in values.items()
    }
