"""Measures of GP performance, with confidence intervals. docs/statistics.md has the methods."""

lazy from gpengine.stats.analysis import Analysis
lazy from gpengine.stats.best_of import effective_best_fitness, effective_success, expected_best
lazy from gpengine.stats.calculator import QuotedResult, quoted_ratio
lazy from gpengine.stats.differences import (
    effort_difference,
    success_difference,
    success_effort_difference,
)
lazy from gpengine.stats.effort import Effort, computational_effort, individuals_to_process
lazy from gpengine.stats.effort_reliability import reliability
lazy from gpengine.stats.interval import Interval
lazy from gpengine.stats.mean_curves import MeanCurves
lazy from gpengine.stats.means import mean, mean_difference, mean_generation
lazy from gpengine.stats.model import RunModel
lazy from gpengine.stats.outcomes import Outcomes
lazy from gpengine.stats.proportion import success_proportion
lazy from gpengine.stats.ranks import chance_of_lower, median
lazy from gpengine.stats.ratios import efficiency_ratio, effort_ratio, success_effort_ratio
lazy from gpengine.stats.restarts import runs_needed
lazy from gpengine.stats.running_time import success_effort
lazy from gpengine.stats.verdict import judge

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
