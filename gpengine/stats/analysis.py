"""The choices that a table of measures is computed under."""

from dataclasses import dataclass
from enum import StrEnum

from gpengine.stats.effort import Z
from gpengine.stats.interval import CONFIDENCE


class Cost(StrEnum):
    INDIVIDUALS = "individuals"
    ADJUSTED = "adjusted"


@dataclass(frozen=True)
class Analysis:
    cost: Cost = Cost.INDIVIDUALS
    confidence: float = CONFIDENCE
    z: float = Z
