"""Measures of GP performance, with confidence intervals. docs/statistics.md has the methods."""

from gpengine.stats.analysis import Analysis
from gpengine.stats.best_of import effective_best_fitness, effective_success, expected_best
from gpengine.stats.calculator import QuotedResult, quoted_ratio
from gpengine.stats.differences import (
    effort_difference,
    success_difference,
    success_effort_difference,
)
from gpengine.stats.effort import Effort, computational_effort, individuals_to_process
from gpengine.stats.interval import Interval
from gpengine.stats.mean_curves import MeanCurves
from gpengine.stats.means import mean, mean_difference, mean_generation
from gpengine.stats.model import RunModel
from gpengine.stats.outcomes import Outcomes
from gpengine.stats.proportion import success_proportion
from gpengine.stats.ranks import chance_of_lower, median
from gpengine.stats.ratios import efficiency_ratio, effort_ratio, success_effort_ratio
from gpengine.stats.reliability import reliability
from gpengine.stats.restarts import runs_needed
from gpengine.stats.success_effort import success_effort
from gpengine.stats.verdict import judge

__all__ = [
    "Analysis",
    "Effort",
    "Interval",
    "MeanCurves",
    "Outcomes",
    "QuotedResult",
    "RunModel",
    "chance_of_lower",
    "computational_effort",
    "effective_best_fitness",
    "effective_success",
    "efficiency_ratio",
    "effort_difference",
    "effort_ratio",
    "expected_best",
    "individuals_to_process",
    "judge",
    "mean",
    "mean_difference",
    "mean_generation",
    "median",
    "quoted_ratio",
    "reliability",
    "runs_needed",
    "success_difference",
    "success_effort",
    "success_effort_difference",
    "success_effort_ratio",
    "success_proportion",
]
