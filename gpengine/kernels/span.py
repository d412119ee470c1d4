"""A half-open range of indexes, for compiled code."""

from typing import NamedTuple


class Span(NamedTuple):
    """A range of consecutive individuals or cases, which compiled code can pass around."""

    start: int
    stop: int
