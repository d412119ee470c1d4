"""Measures of GP performance, with confidence intervals. docs/statistics.md has the methods."""

from gpengine.stats.effort import Effort, computational_effort, runs_needed
from gpengine.stats.interval import Interval
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import success_proportion
from gpengine.stats.ranks import chance_of_lower
from gpengine.stats.ratios import efficiency_ratio, effort_ratio, success_effort_ratio
from gpengine.stats.success_effort import success_effort

__all__ = [
    "Effort",
    "Interval",
    "Outcomes",
    "chance_of_lower",
    "computational_effort",
    "efficiency_ratio",
    "effort_ratio",
    "runs_needed",
    "success_effort",
    "success_effort_ratio",
    "success_proportion",
]
