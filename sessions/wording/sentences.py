"""Describes experiments, measures and analysis options in words."""

import numpy as np

from gpengine.records import Array
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis
from gpengine.stats.contrast import AT_EQUAL_COST
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost, Method
from sessions.experiments.sample import Summary
from sessions.formats.numbers import amount, count, level, percentage, with_limits

MEASURE_NAMES = {
    Measure.EFFORT: "effort ratio",
    Measure.SUCCESS_EFFORT: "success-effort ratio",
    Measure.EFFICIENCY: "efficiency ratio",
    Measure.FINAL_ERROR: "chance of a lower final error",
    Measure.TEST_ERROR: "chance of a lower test error",
}
COST_NAMES = {
    Cost.INDIVIDUALS: "individuals",
    Cost.ADJUSTED: "adjusted cost",
    Cost.GOAL_ONLY: "goal-only cost",
}
METHOD_NAMES = {
    Method.ROBUST: "robust",
    Method.STRICT: "strict",
    Method.WILSON: "wilson (Walker)",
    Method.BETA: "beta (Walker)",
    Method.NORMAL: "normal",
    Method.BOOTSTRAP: "bootstrap (Keijzer et al.)",
}
WHOLE_GENERATIONS = (
    "P(i) and I(i) count whole generations, while E counts what the runs really cost."
)
# What decides where the wanted measure has nothing to say.
FALLBACK_MEASURE_NAMES = {
    Measure.SUCCESS_EFFORT: "success effort",
    Measure.FINAL_ERROR: "final error",
    Measure.TEST_ERROR: "test error",
}
LIMITED_BY_RUNS = "lower limit set by the number of runs"


def describe_measure(measure: Measure, analysis: Analysis) -> str:
    name = MEASURE_NAMES[measure].capitalize()
    if measure in AT_EQUAL_COST:
        return f"{name} at equal cost"
    return f"{name} in {COST_NAMES[analysis.cost]}" if measure.counts_cost else name


def describe_effort(summary: Summary, notes: bool = True) -> str:
    """Give the computational effort, its limits and the successes behind it, in one phrase."""
    effort = summary.effort
    if not effort.runs:
        return "no runs yet"
    if effort.estimate is None:
        bound = percentage(summary.proportion.high)
        return f"no solution in {count(effort.runs, 'run')}, P under {bound}"
    few = " (few)" if effort.rests_on_few else ""
    limited = f"; {LIMITED_BY_RUNS}" if notes and effort.limited_by_runs else ""
    return (
        f"E {with_limits(effort, amount)}, j = {effort.generation}, "
        f"{effort.successes:,}/{effort.runs:,} solved by j{few}{limited}"
    )


def describe_infinite_errors(name: str, errors: Array | None) -> list[str]:
    """Return a sentence that counts the runs with infinite errors, or none if there are none."""
    infinite = 0 if errors is None else int(np.isposinf(errors).sum())
    if not infinite:
        return []
    return [f"{name} has an infinite error in {count(infinite, 'run')}, which rank as the worst."]


def describe_analysis(analysis: Analysis) -> str:
    """State the confidence level, the cost unit and any unusual options, in one sentence."""
    return (
        f"{level(analysis.confidence)} intervals; effort in {COST_NAMES[analysis.cost]}"
        f"{unusual_choices(analysis, always_z=True)}."
    )


def unusual_choices(analysis: Analysis, always_z: bool = False, of_pairs: bool = False) -> str:
    """Return a clause for each option that a reader would not assume, each after a semicolon."""
    method = analysis.method_for_pairs if of_pairs else analysis.method
    clauses = {
        "early stages not charged": analysis.cost is Cost.GOAL_ONLY,
        f"z = {analysis.z:g}": always_z or analysis.z != DEFAULT_ANALYSIS.z,
        "R rounded up": analysis.round_up,
        f"E's limits by {METHOD_NAMES[method]}": method is not DEFAULT_ANALYSIS.method,
    }
    return "".join(f"; {clause}" for clause, applies in clauses.items() if applies)
