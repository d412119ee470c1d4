"""Defines `Document`, the tables, notes and data of a report, which any format can write."""

from dataclasses import asdict, dataclass
from math import isfinite
from typing import Any

from gpengine.stats import Analysis, Interval


@dataclass(frozen=True)
class Table:
    """A titled table of text. A cell that is an `IntervalText` may be set on two lines."""

    title: str
    columns: list[str]
    rows: list[list[str]]  # The first cell of a row is its label.
    is_drawing: bool = False  # Drawn in characters, so it needs a font of fixed width.
    is_text: bool = False  # Its cells are long, and are to be read from the left.


@dataclass(frozen=True)
class Document:
    """A report, both as text for people and as exact values for programs."""

    tables: list[Table]
    notes: list[str]
    data: dict[str, Any]
    records: list[dict[str, Any]]  # The part of the data that makes the rows of a CSV file.
    lead: tuple[str, ...] = ()  # The answer, which stands before the tables.

    @classmethod
    def of_words(cls, key: str, *paragraphs: str) -> Document:
        """Make a document of paragraphs alone, which its data holds under `key`."""
        return cls(
            [], list(paragraphs), {key: paragraphs}, [{key: paragraph} for paragraph in paragraphs]
        )


def finite(value: float | None) -> float | None:
    """Return the value, or None for infinity and NaN, which JSON cannot hold."""
    return value if value is None or isfinite(value) else None


def interval_data(interval: Interval) -> dict[str, Any]:
    """Return an interval's fields, ready for JSON."""
    return {key: finite(value) for key, value in asdict(interval).items()}


def analysis_data(analysis: Analysis) -> dict[str, Any]:
    """Return the analysis options, ready for JSON."""
    return analysis.model_dump(mode="json")
