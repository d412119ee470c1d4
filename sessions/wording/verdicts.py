"""Puts a verdict into a sentence, with the notes that a reader needs besides."""

from collections.abc import Sequence
from math import inf, isinf

from gpengine.stats import Interval
from gpengine.stats.effort import FEW_SUCCESSES
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from gpengine.stats.verdict import Finding
from sessions.analysis.comparison import Comparison
from sessions.experiments.sample import Sample
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import count, level, percentage, point, ratio, rounded_down
from sessions.wording.sentences import (
    COST_NAMES,
    FALLBACK_MEASURE_NAMES,
    MEASURE_NAMES,
    describe_infinite_errors,
    describe_measure,
    unusual_choices,
)

EFFORTS = (Measure.SUCCESS_EFFORT, Measure.EFFORT)
# What the candidate does, when it is better and when it is worse.
_CLAIMS = {
    Measure.EFFORT: ("needs {} less {}effort than", "needs {} more {}effort than"),
    Measure.SUCCESS_EFFORT: (
        "needs {} less {}success effort than",
        "needs {} more {}success effort than",
    ),
    Measure.EFFICIENCY: ("succeeds {} more often than", "succeeds {} less often than"),
}
_UNITS = {Cost.INDIVIDUALS: "", Cost.ADJUSTED: "adjusted ", Cost.GOAL_ONLY: "goal-only "}


def describe_verdict(comparison: Comparison[Sample]) -> str:
    verdict = comparison.verdict
    if verdict.finding is Finding.NONE:
        if not all(side.runs for side in comparison.outcomes()):
            return "No verdict: both sides need finished runs."
        name = _error_name(verdict.measure)
        if comparison.same_goal:
            return f"No verdict: it takes the {name} of both sides, and that is not known."
        return f"No verdict: the {name}s of different goals cannot be compared."
    if verdict.overspend:
        sentence = _describe_overspending(comparison, verdict.overspend)
    elif verdict.measure.is_error:
        sentence = _describe_error_verdict(comparison)
    elif verdict.finding in (Finding.BETTER, Finding.WORSE):
        sentence = _describe_winner(comparison)
    else:
        sentence = _describe_no_winner(comparison)
    return f"Provisional. {sentence}" if comparison.provisional else sentence


def name_baselines(comparisons: Sequence[Comparison[Sample]]) -> str:
    """Return the name of the comparisons' one baseline, or "each baseline"."""
    baselines = {comparison.baseline.name for comparison in comparisons}
    return baselines.pop() if len(baselines) == 1 else "each baseline"


def describe_comparisons(comparisons: Sequence[Comparison[Sample]]) -> str:
    """Return a caption for a table or a plot of these comparisons."""
    measure, analysis = comparisons[0].wanted_measure, comparisons[0].analysis
    families = " or ".join(map(str, sorted({comparison.family_size for comparison in comparisons})))
    used = {comparison.verdict.measure for comparison in comparisons} - {measure}
    stand_ins = " or ".join(name for other, name in FALLBACK_MEASURE_NAMES.items() if other in used)
    family = "" if families == "1" else f" and for {families} comparisons (Bonferroni)"
    caption = (
        f"{describe_measure(measure, analysis)} against {name_baselines(comparisons)}, with "
        f"{level(analysis.confidence)} intervals{unusual_choices(analysis, of_pairs=True)}. Above "
        f"{'50%' if measure.is_error else 1} favours the candidate. Only the verdicts allow for "
        f"interim looks{family}."
    )
    unlike = sum(not comparison.same_goal for comparison in comparisons)
    opposed = sum(map(efforts_disagree, comparisons))
    if stand_ins:
        caption += f" Where this measure cannot decide, {stand_ins} does."
    if opposed:
        caption += f" The two effort ratios point opposite ways in {count(opposed, 'comparison')}."
    if any(comparison.verdict.costs for comparison in comparisons):
        caption += " Success and final error are taken at the lesser of a pair's budgets."
    if any(comparison.verdict.overspend for comparison in comparisons):
        caption += " No side that spent over 5% more is named the winner."
    if unlike:
        caption += f" The goals differ in {count(unlike, 'comparison')}."
    if any(comparison.provisional for comparison in comparisons):
        caption += " Provisional."
    return caption


def one_sided_claim(comparison: Comparison[Sample]) -> str | None:
    """State the winner's least advantage, or return None if no ratio gives a winner.

    It quotes the two-sided limit, since the direction was not chosen in advance.
    """
    verdict = comparison.verdict
    if verdict.finding not in (Finding.BETTER, Finding.WORSE) or verdict.measure not in _CLAIMS:
        return None
    least = f"at least {rounded_down(_advantage(comparison).low)}x"
    return f"{_claim(comparison, least)}, at {level(comparison.analysis.confidence)}."


def verdict_notes(comparison: Comparison[Sample]) -> list[str]:
    """Return the sentences that qualify a verdict: its corrections, and any caveats."""
    verdict, baseline, candidate = comparison.verdict, comparison.baseline, comparison.candidate
    if verdict.finding is Finding.NONE:
        return []
    notes = [_describe_corrections(comparison)]
    if verdict.paired_splits:
        notes.append(f"Runs are paired on {count(verdict.paired_splits, 'split')}.")
    race = comparison.race
    if race and verdict.finding is Finding.INCONCLUSIVE:
        if not race.is_over:
            notes.append(f"It is being run until decided, up to {race.cap:,} runs a side.")
        elif min(side.runs for side in comparison.outcomes()) >= race.cap:
            notes.append(f"It reached its cap of {race.cap:,} runs a side.")
    if efforts_disagree(comparison):
        success_effort, koza_effort = (
            point(comparison.interval(measure), ratio) for measure in EFFORTS
        )
        notes.append(
            f"The success-effort ratio ({success_effort}) and the effort ratio ({koza_effort}) "
            "point opposite ways."
        )
    if not comparison.same_goal:
        notes.append(f"The goals differ: {baseline.goal} against {candidate.goal}.")
    wants_effort = comparison.wanted_measure == Measure.EFFORT
    stands_in = wants_effort and verdict.measure == Measure.SUCCESS_EFFORT
    if stands_in and any(side.ends_early for side in comparison.outcomes()):
        notes.append("E cannot credit giving runs up early, so this rests on success effort.")
    for side in (baseline, candidate):
        summary = side.summary(comparison.analysis)
        effort = summary.effort
        if comparison.analysis.cost is Cost.GOAL_ONLY and summary.outcomes.greatest_cost == 1:
            notes.append(
                f"All the work of {side.name} is in early stages, so this is no fair test."
            )
        if verdict.measure is Measure.EFFORT and effort.rests_on_few:
            notes.append(f"E for {side.name} rests on under {FEW_SUCCESSES} successes.")
        if verdict.measure is Measure.SUCCESS_EFFORT and effort.estimate is None:
            notes.append(f"{side.name} has no solution in {count(effort.runs, 'run')}, so no E.")
        if verdict.measure.is_error:
            errors = getattr(summary.outcomes, verdict.measure)
            notes += describe_infinite_errors(side.name, errors)
    return notes


def efforts_disagree(comparison: Comparison[Sample]) -> bool:
    """Whether E favours one side, and success effort the other. A pool has no E."""
    if not isinstance(comparison.baseline, StoredExperiment):
        return False
    if not comparison.verdict.measure.counts_cost:
        return False
    low, high = sorted(comparison.interval(measure).estimate or 1 for measure in EFFORTS)
    return low < 1 < high


def _describe_corrections(comparison: Comparison[Sample]) -> str:
    verdict = comparison.verdict
    allowances = "runs added after a result" if comparison.extended else "watching"
    if comparison.family_size > 1:
        allowances += f" and {comparison.family_size} comparisons (Bonferroni)"
    checks_goal = verdict.finding is Finding.INCONCLUSIVE and not verdict.overspend
    margin, lead = comparison.analysis.margin, "The"
    if checks_goal and verdict.measure.null_value not in verdict.interval:
        lead = f"The plain interval excludes {'50%' if verdict.measure.is_error else 1}, but the"
    elif checks_goal and margin and verdict.interval.is_within(margin):
        lead = "The plain interval is within the margin, but the"
    return f"{lead} verdict and its limits allow for {allowances}."


def _at_cost(comparison: Comparison[Sample]) -> str:
    """The cost that an error or a success proportion was taken at."""
    if not (costs := comparison.verdict.costs):
        return ""
    span = " to ".join(f"{cost:,.0f}" for cost in sorted({costs[0], costs[-1]}))
    unit = comparison.analysis.cost
    return f" at {span} {'' if unit is Cost.INDIVIDUALS else 'in '}{COST_NAMES[unit]}"


def _describe_overspending(comparison: Comparison[Sample], overspend: float) -> str:
    verdict, ahead, behind = comparison.verdict, comparison.candidate, comparison.baseline
    if verdict.guarded.high < verdict.measure.null_value:
        ahead, behind = behind, ahead
    if verdict.measure is Measure.TEST_ERROR:
        reason = "test error is known only at the end of a run"
    elif verdict.costs:
        reason = f"{behind.name} ends its runs early"
    else:
        reason = "its runs cannot be cut back to an equal cost"
    what = _error_name(verdict.measure) if verdict.measure.is_error else "success"
    return (
        f"No winner: {ahead.name} is ahead of {behind.name} on {what}, but it spent "
        f"{ratio(overspend)}x as much, and {reason}."
    )


def _describe_winner(comparison: Comparison[Sample]) -> str:
    factor, confidence = _advantage(comparison), level(comparison.analysis.confidence)
    if factor.estimate is None:
        return one_sided_claim(comparison) or ""
    limits = f"{confidence}: {ratio(factor.low)}x to {ratio(factor.high)}x"
    return f"{_claim(comparison, f'{ratio(factor.estimate)}x')} ({limits})."


def _describe_no_winner(comparison: Comparison[Sample]) -> str:
    verdict, analysis = comparison.verdict, comparison.analysis
    low, high = verdict.guarded.low, verdict.guarded.high
    if isinf(high) and not low:
        bounds = "unbounded"
    elif isinf(high):
        bounds = f"at least {rounded_down(low)}x"
    else:
        bounds = f"between {ratio(low)}x and {ratio(high)}x" if low else f"under {ratio(high)}x"
    is_equivalent = verdict.finding is Finding.EQUIVALENT
    lead = f"Equivalent within {analysis.margin:g}x" if is_equivalent else "Inconclusive"
    unit = "" if verdict.measure is Measure.EFFICIENCY else _UNITS[analysis.cost]
    return (
        f"{lead}: the {unit}{MEASURE_NAMES[verdict.measure]} of {comparison.candidate.name} "
        f"against {comparison.baseline.name} is {bounds}{_at_cost(comparison)} "
        f"({level(analysis.confidence)})."
    )


def _error_name(measure: Measure) -> str:
    return measure.replace("_", " ")


def _describe_error_verdict(comparison: Comparison[Sample]) -> str:
    verdict, chance = comparison.verdict, comparison.verdict.guarded
    candidate, name = comparison.candidate.name, _error_name(verdict.measure)
    error = name.removeprefix("final ")
    lead = {
        Finding.BETTER: f"{candidate} ends with less {error} than",
        Finding.WORSE: f"{candidate} ends with more {error} than",
        Finding.INCONCLUSIVE: f"Inconclusive on the {name} of {candidate} against",
    }[verdict.finding]
    paired = " on the same split" if verdict.paired_splits else ""
    sentence = (
        f"{lead} {comparison.baseline.name}{_at_cost(comparison)}: its chance of the lower error"
        f"{paired} is {percentage(chance.estimate or 0)} ({level(comparison.analysis.confidence)}: "
        f"{percentage(chance.low)} to {percentage(chance.high)})."
    )
    if any(side.successes for side in comparison.outcomes()):
        return sentence
    return f"{sentence} No run was solved, so this says nothing of effort."


def _claim(comparison: Comparison[Sample], size: str) -> str:
    verdict = comparison.verdict
    claim = _CLAIMS[verdict.measure][verdict.finding is Finding.WORSE]
    predicate = claim.format(size, _UNITS[comparison.analysis.cost])
    return (
        f"{comparison.candidate.name} {predicate} {comparison.baseline.name}{_at_cost(comparison)}"
    )


def _advantage(comparison: Comparison[Sample]) -> Interval:
    """Return the verdict's corrected ratio, inverted if need be so that it is above 1."""
    interval = comparison.verdict.guarded
    if comparison.verdict.finding is Finding.BETTER:
        return interval
    return Interval(
        1 / interval.estimate if interval.estimate else None,
        1 / interval.high,
        1 / interval.low if interval.low else inf,
    )
