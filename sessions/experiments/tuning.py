"""Holds the options and the progress of tuning: a race between the members of a sweep."""

from enum import StrEnum

from pydantic import Field

from gpengine import limits
from gpengine.schema.settings import Count, Settings
from gpengine.stats import Analysis
from gpengine.stats.analysis import DEFAULT_ANALYSIS
from gpengine.stats.measures import DEFAULT_MEASURE, Measure
from gpengine.stats.verdict import Finding


class Tuning(Settings):
    """How to tune a sweep. The analysis holds the margin."""

    cap: Count = Field(5_000, le=limits.RUNS, description="Stop at this many runs of a member.")
    measure: Measure = DEFAULT_MEASURE
    analysis: Analysis = DEFAULT_ANALYSIS


class Ending(StrEnum):
    """Why a race is over."""

    ONE_LEFT = "one left"
    WITHIN_MARGIN = "within the margin"
    CAP = "cap"


class Judgement(Settings):
    """An entrant's latest verdict against the leader. None is an absent or infinite figure."""

    leader: str
    runs: int
    finding: Finding
    measure: Measure
    estimate: float | None
    low: float
    high: float | None


class Entry(Settings):
    """One configuration in a race. It has an experiment for each problem of the sweep."""

    name: str
    keys: tuple[int, ...]  # Those of its experiments.
    judgement: Judgement | None = None

    @property
    def is_dropped(self) -> bool:
        return self.judgement is not None and self.judgement.finding is Finding.WORSE


class TuningState(Settings):
    """A race so far."""

    options: Tuning
    entries: tuple[Entry, ...]  # From the leader down, and then from the last to be dropped.
    runs: int  # That each survivor has at the next look or, once it is over, had at the last.
    ending: Ending | None = None
    confirmation: tuple[tuple[int, int], ...] = ()  # The keys of a fresh rival and winner.
