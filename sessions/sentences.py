"""Experiments and verdicts in words. The screen and the text exports share these."""

from math import inf, isinf

from gpengine.experiment import Experiment
from gpengine.stats import Interval
from gpengine.stats.analysis import Analysis, Cost
from gpengine.stats.effort import FEW_SUCCESSES
from gpengine.stats.measures import Measure
from gpengine.stats.verdict import Finding
from sessions.comparison import Comparison
from sessions.figures import amount, count, level, percentage, ratio, with_limits
from sessions.stored import Summary

MEASURE_NAMES = {
    Measure.EFFORT: "effort ratio",
    Measure.SUCCESS_EFFORT: "success-effort ratio",
    Measure.EFFICIENCY: "efficiency ratio",
    Measure.FINAL_ERROR: "chance of a lower final error",
}
COST_NAMES = {Cost.INDIVIDUALS: "individuals", Cost.ADJUSTED: "adjusted cost"}

# What the candidate does, when it is better and when it is worse.
_CLAIMS = {
    Measure.EFFORT: ("needs {} less {}effort than", "needs {} more {}effort than"),
    Measure.SUCCESS_EFFORT: (
        "needs {} less {}success effort than",
        "needs {} more {}success effort than",
    ),
    Measure.EFFICIENCY: ("succeeds {} more often than", "succeeds {} less often than"),
}


def describe_setup(experiment: Experiment) -> str:
    """The goal, and each setting that is not the default."""
    parts = [str(experiment.problem)]
    if arities := experiment.adf_arities:
        parts.append(f"ADFs {list(arities)}{'' if experiment.nested_adfs else ' not nested'}")
    parts += [f"first {each.cases} cases for {each.generations} gens" for each in experiment.stages]
    for key in ("population", "generations", "tournament", "crossover", "max_depth"):
        if (value := getattr(experiment, key)) != Experiment.model_fields[key].default:
            parts.append(f"{key.replace('_', ' ')} {value:,}")
    return ", ".join(parts)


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
        f"{level(analysis.confidence)} intervals; z = {analysis.z:g}; "
        f"effort in {COST_NAMES[analysis.cost]}."
    )


def describe_verdict(comparison: Comparison) -> str:
    verdict = comparison.verdict
    if verdict.finding is Finding.NONE:
        return "No verdict: both sides need finished runs."
    if verdict.measure is Measure.FINAL_ERROR:
        sentence = _on_final_error(comparison)
    elif verdict.finding is Finding.INCONCLUSIVE:
        sentence = _on_inconclusive_ratio(comparison)
    else:
        sentence = _on_decided_ratio(comparison)
    return f"Provisional. {sentence}" if comparison.provisional else sentence


def verdict_notes(comparison: Comparison) -> list[str]:
    """What a reader needs to know besides the verdict."""
    verdict, baseline, candidate = comparison.verdict, comparison.baseline, comparison.candidate
    if verdict.finding is Finding.NONE:
        return []
    notes = []
    if verdict.finding is Finding.INCONCLUSIVE and verdict.measure.even not in verdict.interval:
        form = percentage if verdict.measure is Measure.FINAL_ERROR else ratio
        notes.append(
            f"The interval excludes {form(verdict.measure.even)}, but allowing for "
            f"{_allowances(comparison)} widens it to {form(verdict.guarded.low)} to "
            f"{form(verdict.guarded.high)}."
        )
    else:
        notes.append(f"The verdict allows for {_allowances(comparison)}.")
    goals = baseline.settings.problem, candidate.settings.problem
    if goals[0] != goals[1]:
        notes.append(f"The goals differ: {goals[0]} against {goals[1]}.")
    for side in (baseline, candidate):
        effort = side.summary(comparison.analysis).effort
        if verdict.measure is Measure.EFFORT and effort.rests_on_few:
            notes.append(f"E for {side.name} rests on under {FEW_SUCCESSES} successes.")
        if verdict.measure is Measure.SUCCESS_EFFORT and effort.estimate is None:
            notes.append(f"{side.name} has no solution in {count(effort.runs, 'run')}, so no E.")
    return notes


def _allowances(comparison: Comparison) -> str:
    looks = "runs added after a result" if comparison.extended else "watching"
    if comparison.family_size == 1:
        return looks
    return f"{looks} and {comparison.family_size} comparisons (Bonferroni)"


def _on_decided_ratio(comparison: Comparison) -> str:
    verdict, confidence = comparison.verdict, level(comparison.analysis.confidence)
    worse = verdict.finding is Finding.WORSE
    factor = _inverse(verdict.interval) if worse else verdict.interval
    if factor.estimate is None:
        size, limits = f"at least {ratio(factor.low)}x", confidence
    else:
        size = f"{ratio(factor.estimate)}x"
        limits = f"{confidence}: {ratio(factor.low)}x to {ratio(factor.high)}x"
    unit = "adjusted " if comparison.analysis.cost is Cost.ADJUSTED else ""
    claim = _CLAIMS[verdict.measure][worse].format(size, unit)
    return f"{comparison.candidate.name} {claim} {comparison.baseline.name} ({limits})."


def _on_inconclusive_ratio(comparison: Comparison) -> str:
    verdict, confidence = comparison.verdict, level(comparison.analysis.confidence)
    low, high = verdict.interval.low, verdict.interval.high
    if isinf(high):
        bounds = f"at least {ratio(low)}x"
    else:
        bounds = f"between {ratio(low)}x and {ratio(high)}x" if low else f"at most {ratio(high)}x"
    return (
        f"Inconclusive: the {MEASURE_NAMES[verdict.measure]} of {comparison.candidate.name} "
        f"against {comparison.baseline.name} is {bounds} ({confidence})."
    )


def _on_final_error(comparison: Comparison) -> str:
    verdict, chance = comparison.verdict, comparison.verdict.interval
    candidate = comparison.candidate.name
    lead = {
        Finding.BETTER: f"{candidate} ends with less error than",
        Finding.WORSE: f"{candidate} ends with more error than",
        Finding.INCONCLUSIVE: f"Inconclusive on the final error of {candidate} against",
    }[verdict.finding]
    sentence = (
        f"{lead} {comparison.baseline.name}: its chance of the lower error is "
        f"{percentage(chance.estimate or 0)} ({level(comparison.analysis.confidence)}: "
        f"{percentage(chance.low)} to {percentage(chance.high)})."
    )
    if any(side.runs["solved"].any() for side in (comparison.baseline, comparison.candidate)):
        return sentence
    return f"{sentence} No run was solved, so this says nothing of effort."


def _inverse(interval: Interval) -> Interval:
    return Interval(
        1 / interval.estimate if interval.estimate else None,
        1 / interval.high,
        1 / interval.low if interval.low else inf,
    )
