"""Holds the settings for running a pair of experiments until it has a verdict."""

from pydantic import Field

from gpengine import limits
from gpengine.schema.settings import Count, Settings
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.measures import DEFAULT_MEASURE, Measure


class Race(Settings):
    """The settings of a sequential test of one pair. The analysis holds the margin."""

    cap: Count = Field(
        10_000, le=limits.RUNS, description="Give up, undecided, at this many runs a side."
    )
    measure: Measure = DEFAULT_MEASURE
    analysis: Analysis = DEFAULT_ANALYSIS
    is_over: bool = False
