"""Experiments and analyses in words. The screen and the text exports share these."""

from typing import Any

from gpengine.experiment import Experiment
from gpengine.stats.analysis import DEFAULT_ANALYSIS, Analysis, Cost
from gpengine.stats.effort_limits import Method
from gpengine.stats.measures import Measure
from sessions.figures import amount, count, level, percentage, with_limits
from sessions.sample import Summary
from sessions.stage_text import describe_stages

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
_DESCRIBED_APART = ("name", "problem", "adfs", "nested_adfs", "stages", "baseline", "runs")


def describe_setup(experiment: Experiment) -> str:
    """The goal, and each setting that is not the default."""
    parts = [str(experiment.problem)]
    if arities := experiment.adf_arities:
        parts.append(f"ADFs {list(arities)}{'' if experiment.nested_adfs else ' not nested'}")
    if experiment.stages:
        parts.append(describe_stages(experiment.stages))
    parts += [
        _describe_setting(key, getattr(experiment, key))
        for key in Experiment.model_fields
        if key not in _DESCRIBED_APART and experiment.first_changed(key)
    ]
    return ", ".join(parts)


def _describe_setting(key: str, value: Any) -> str:
    label = key.replace("_", " ")
    if isinstance(value, bool):
        return label if value else f"no {label}"
    if isinstance(value, str):
        return f"{value} {label}"
    if key == "constants":
        return "constants {:.10g} to {:.10g}".format(*value)
    return f"{label} {' '.join(value)}" if key == "functions" else f"{label} {value:,.10g}"


def describe_effort(summary: Summary) -> str:
    effort = summary.effort
    if not effort.runs:
        return "no runs yet"
    if effort.estimate is None:
        bound = percentage(summary.proportion.high)
        return f"no solution in {count(effort.runs, 'run')}, P under {bound}"
    few = " (few)" if effort.rests_on_few else ""
    return (
        f"E {with_limits(effort, amount)}, j = {effort.generation}, "
        f"{effort.successes:,}/{effort.runs:,} solved by j{few}"
    )


def describe_analysis(analysis: Analysis) -> str:
    return (
        f"{level(analysis.confidence)} intervals; effort in {COST_NAMES[analysis.cost]}"
        f"{unusual_choices(analysis, always_z=True)}."
    )


def unusual_choices(analysis: Analysis, always_z: bool = False) -> str:
    """Clauses for whatever a reader would not assume, each after a semicolon."""
    clauses = {
        "early stages not charged": analysis.cost is Cost.GOAL_ONLY,
        f"z = {analysis.z:g}": always_z or analysis.z != DEFAULT_ANALYSIS.z,
        "R rounded up": analysis.round_up,
        f"E's limits by {METHOD_NAMES[analysis.method]}": analysis.method is not Method.ROBUST,
    }
    return "".join(f"; {clause}" for clause, applies in clauses.items() if applies)
