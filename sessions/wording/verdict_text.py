"""A verdict as a sentence, and what a reader needs to know besides."""

from collections.abc import Sequence
from math import inf, isinf

from gpengine.stats import Interval
from gpengine.stats.effort import FEW_SUCCESSES
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from gpengine.stats.verdict import Finding
from sessions.analysis.comparison import Comparison
from sessions.analysis.sample import Sample
from sessions.wording.figures import count, level, percentage, ratio, rounded_down
from sessions.wording.sentences import MEASURE_NAMES, STAND_INS, describe_measure, unusual_choices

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
    if verdict.measure.is_error:
        sentence = _on_error(comparison)
    elif verdict.finding in (Finding.BETTER, Finding.WORSE):
        sentence = _on_a_winner(comparison)
    else:
        sentence = _on_no_winner(comparison)
    return f"Provisional. {sentence}" if comparison.provisional else sentence


def name_baselines(comparisons: Sequence[Comparison[Sample]]) -> str:
    baselines = {each.baseline.name for each in comparisons}
    return baselines.pop() if len(baselines) == 1 else "each baseline"


def describe_comparisons(comparisons: Sequence[Comparison[Sample]]) -> str:
    """A caption for a table or a plot of them."""
    measure, analysis = comparisons[0].wanted_measure, comparisons[0].analysis
    families = " or ".join(map(str, sorted({each.family_size for each in comparisons})))
    used = {each.verdict.measure for each in comparisons} - {measure}
    stand_ins = " or ".join(name for each, name in STAND_INS.items() if each in used)
    family = "" if families == "1" else f" and for {families} comparisons (Bonferroni)"
    caption = (
        f"{describe_measure(measure, analysis)} against {name_baselines(comparisons)}, with "
        f"{level(analysis.confidence)} intervals{unusual_choices(analysis, of_pairs=True)}. Above "
        f"{'50%' if measure.is_error else 1} favours the candidate. Only the verdicts allow for "
        f"interim looks{family}."
    )
    unlike = sum(not each.same_goal for each in comparisons)
    remarks = {
        f"Where this measure cannot decide, {stand_ins} does.": stand_ins,
        f"The goals differ in {count(unlike, 'comparison')}.": unlike,
        "Provisional.": any(each.provisional for each in comparisons),
    }
    return " ".join([caption, *(remark for remark, applies in remarks.items() if applies)])


def one_sided_claim(comparison: Comparison[Sample]) -> str | None:
    """The winner's least advantage. It quotes the two-sided limit, as the direction was open."""
    verdict = comparison.verdict
    if verdict.finding not in (Finding.BETTER, Finding.WORSE) or verdict.measure not in _CLAIMS:
        return None
    least = f"at least {rounded_down(_advantage(comparison).low)}x"
    return f"{_claim(comparison, least)}, at {level(comparison.analysis.confidence)}."


def verdict_notes(comparison: Comparison[Sample]) -> list[str]:
    verdict, baseline, candidate = comparison.verdict, comparison.baseline, comparison.candidate
    if verdict.finding is Finding.NONE:
        return []
    notes = [_on_allowances(comparison)]
    if (race := comparison.race) and verdict.finding is Finding.INCONCLUSIVE:
        if not race.is_over:
            notes.append(f"It is being run until decided, up to {race.cap:,} runs a side.")
        elif min(side.runs for side in comparison.outcomes()) >= race.cap:
            notes.append(f"It reached its cap of {race.cap:,} runs a side.")
    if not comparison.same_goal:
        notes.append(f"The goals differ: {baseline.goal} against {candidate.goal}.")
    stands_in = (comparison.wanted_measure, verdict.measure) == (
        Measure.EFFORT,
        Measure.SUCCESS_EFFORT,
    )
    if stands_in and any(side.ends_early for side in comparison.outcomes()):
        notes.append("E cannot credit giving runs up early, so this rests on success effort.")
    for side in (baseline, candidate):
        effort = side.summary(comparison.analysis).effort
        if (
            comparison.analysis.cost is Cost.GOAL_ONLY
            and side.summary(comparison.analysis).outcomes.greatest_cost == 1
        ):
            notes.append(
                f"All the work of {side.name} is in early stages, so this is no fair test."
            )
        if verdict.measure is Measure.EFFORT and effort.rests_on_few:
            notes.append(f"E for {side.name} rests on under {FEW_SUCCESSES} successes.")
        if verdict.measure is Measure.SUCCESS_EFFORT and effort.estimate is None:
            notes.append(f"{side.name} has no solution in {count(effort.runs, 'run')}, so no E.")
    return notes


def _on_allowances(comparison: Comparison[Sample]) -> str:
    verdict, margin = comparison.verdict, comparison.analysis.margin
    allowances = "runs added after a result" if comparison.extended else "watching"
    if comparison.family_size > 1:
        allowances += f" and {comparison.family_size} comparisons (Bonferroni)"
    form = percentage if verdict.measure.is_error else ratio
    is_open = verdict.finding is Finding.INCONCLUSIVE
    if is_open and verdict.measure.even not in verdict.interval:
        near_miss = f"excludes {form(verdict.measure.even)}"
    elif is_open and margin and verdict.interval.is_within(margin):
        near_miss = "is within the margin"
    else:
        return f"The verdict allows for {allowances}."
    widened = f"{form(verdict.guarded.low)} to {form(verdict.guarded.high)}"
    return f"The interval {near_miss}, but allowing for {allowances} widens it to {widened}."


def _on_a_winner(comparison: Comparison[Sample]) -> str:
    factor, confidence = _advantage(comparison), level(comparison.analysis.confidence)
    if factor.estimate is None:
        return one_sided_claim(comparison) or ""
    limits = f"{confidence}: {ratio(factor.low)}x to {ratio(factor.high)}x"
    return f"{_claim(comparison, f'{ratio(factor.estimate)}x')} ({limits})."


def _on_no_winner(comparison: Comparison[Sample]) -> str:
    verdict, analysis = comparison.verdict, comparison.analysis
    low, high = verdict.interval.low, verdict.interval.high
    if isinf(high):
        bounds = f"at least {rounded_down(low)}x"
    else:
        bounds = f"between {ratio(low)}x and {ratio(high)}x" if low else f"under {ratio(high)}x"
    is_equivalent = verdict.finding is Finding.EQUIVALENT
    lead = f"Equivalent within {analysis.margin:g}x" if is_equivalent else "Inconclusive"
    unit = "" if verdict.measure is Measure.EFFICIENCY else _UNITS[analysis.cost]
    return (
        f"{lead}: the {unit}{MEASURE_NAMES[verdict.measure]} of {comparison.candidate.name} "
        f"against {comparison.baseline.name} is {bounds} ({level(analysis.confidence)})."
    )


def _error_name(measure: Measure) -> str:
    return measure.replace("_", " ")


def _on_error(comparison: Comparison[Sample]) -> str:
    verdict, chance = comparison.verdict, comparison.verdict.interval
    candidate, name = comparison.candidate.name, _error_name(verdict.measure)
    error = name.removeprefix("final ")
    lead = {
        Finding.BETTER: f"{candidate} ends with less {error} than",
        Finding.WORSE: f"{candidate} ends with more {error} than",
        Finding.INCONCLUSIVE: f"Inconclusive on the {name} of {candidate} against",
    }[verdict.finding]
    sentence = (
        f"{lead} {comparison.baseline.name}: its chance of the lower error is "
        f"{percentage(chance.estimate or 0)} ({level(comparison.analysis.confidence)}: "
        f"{percentage(chance.low)} to {percentage(chance.high)})."
    )
    if any(side.successes for side in comparison.outcomes()):
        return sentence
    return f"{sentence} No run was solved, so this says nothing of effort."


def _claim(comparison: Comparison[Sample], size: str) -> str:
    verdict = comparison.verdict
    claim = _CLAIMS[verdict.measure][verdict.finding is Finding.WORSE]
    deed = claim.format(size, _UNITS[comparison.analysis.cost])
    return f"{comparison.candidate.name} {deed} {comparison.baseline.name}"


def _advantage(comparison: Comparison[Sample]) -> Interval:
    """The ratio, turned so that it is above 1."""
    interval = comparison.verdict.interval
    if comparison.verdict.finding is Finding.BETTER:
        return interval
    return Interval(
        1 / interval.estimate if interval.estimate else None,
        1 / interval.high,
        1 / interval.low if interval.low else inf,
    )
