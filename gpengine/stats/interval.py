"""The confidence interval that every measure returns."""

from dataclasses import dataclass, replace
from typing import Self

from gpengine.errors import InputError

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Interval:
    """An estimate and its confidence limits.

    The estimate is None where the data gives it no value. A missing bound is infinite.
    """

    estimate: float | None
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        """Whether the value is within the limits, or misses them only by rounding error."""
        slack = 1e-12 * abs(value)
        return self.low - slack <= value <= self.high + slack

    def scaled(self, factor: float) -> Self:
        """The same interval in another unit. The factor is above 0."""
        estimate = None if self.estimate is None else self.estimate * factor
        return replace(self, estimate=estimate, low=self.low * factor, high=self.high * factor)

    def is_within(self, factor: float) -> bool:
        """Whether the whole interval of a ratio lies between 1 / factor and factor."""
        return 1 / factor < self.low and self.high < factor


def tail_of(confidence: float) -> float:
    """The error rate of each limit of a two-sided interval: (1 - confidence) / 2."""
    if not 0.5 <= confidence < 1:
        raise InputError(f"confidence must be at least 0.5 and below 1, not {confidence}")
    return (1 - confidence) / 2
