"""A verdict as a sentence, and what a reader needs to know besides."""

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
    MEASURE_NAMES,
    STAND_INS,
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
        sentence = _on_overspending(comparison, verdict.overspend)
    elif verdict.measure.is_error:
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
    opposed = sum(map(efforts_disagree, comparisons))
    remarks = {
        f"Where this measure cannot decide, {stand_ins} does.": stand_ins,
        f"The two effort ratios point opposite ways in {count(opposed, 'comparison')}.": opposed,
        "Success and final error are taken at the lesser of a pair's budgets.": any(
            each.verdict.costs for each in comparisons
        ),
        "No side that spent over 5% more is named the winner.": any(
            each.verdict.overspend for each in comparisons
        ),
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
    if efforts_disagree(comparison):
        cost, koza = (point(comparison.interval(each), ratio) for each in EFFORTS)
        notes.append(
            f"The success-effort ratio ({cost}) and the effort ratio ({koza}) point opposite ways."
        )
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
        if verdict.measure.is_error:
            errors = getattr(side.summary(comparison.analysis).outcomes, verdict.measure)
            notes += describe_infinite_errors(side.name, errors)
    return notes


def efforts_disagree(comparison: Comparison[Sample]) -> bool:
    """Whether E favours one side, and success effort the other. A pool has no E."""
    if not isinstance(comparison.baseline, StoredExperiment):
        return False
    if not comparison.verdict.measure.counts_cost:
        return False
    low, high = sorted(comparison.interval(each).estimate or 1 for each in EFFORTS)
    return low < 1 < high


def _on_allowances(comparison: Comparison[Sample]) -> str:
    verdict = comparison.verdict
    allowances = "runs added after a result" if comparison.extended else "watching"
    if comparison.family_size > 1:
        allowances += f" and {comparison.family_size} comparisons (Bonferroni)"
    is_open = verdict.finding is Finding.INCONCLUSIVE and not verdict.overspend
    margin, lead = comparison.analysis.margin, "The"
    if is_open and verdict.measure.even not in verdict.interval:
        lead = f"The plain interval excludes {'50%' if verdict.measure.is_error else 1}, but the"
    elif is_open and margin and verdict.interval.is_within(margin):
        lead = "The plain interval is within the margin, but the"
    return f"{lead} verdict and its limits allow for {allowances}."


def _at_cost(comparison: Comparison[Sample]) -> str:
    """The cost that an error or a success proportion was taken at."""
    if not (costs := comparison.verdict.costs):
        return ""
    span = " to ".join(f"{cost:,.0f}" for cost in sorted({costs[0], costs[-1]}))
    unit = comparison.analysis.cost
    return f" at {span} {'' if unit is Cost.INDIVIDUALS else 'in '}{COST_NAMES[unit]}"


def _on_overspending(comparison: Comparison[Sample], overspend: float) -> str:
    verdict, ahead, behind = comparison.verdict, comparison.candidate, comparison.baseline
    if verdict.guarded.high < verdict.measure.even:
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


def _on_a_winner(comparison: Comparison[Sample]) -> str:
    factor, confidence = _advantage(comparison), level(comparison.analysis.confidence)
    if factor.estimate is None:
        return one_sided_claim(comparison) or ""
    limits = f"{confidence}: {ratio(factor.low)}x to {ratio(factor.high)}x"
    return f"{_claim(comparison, f'{ratio(factor.estimate)}x')} ({limits})."


def _on_no_winner(comparison: Comparison[Sample]) -> str:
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


def _on_error(comparison: Comparison[Sample]) -> str:
    verdict, chance = comparison.verdict, comparison.verdict.guarded
    candidate, name = comparison.candidate.name, _error_name(verdict.measure)
    error = name.removeprefix("final ")
    lead = {
        Finding.BETTER: f"{candidate} ends with less {error} than",
        Finding.WORSE: f"{candidate} ends with more {error} than",
        Finding.INCONCLUSIVE: f"Inconclusive on the {name} of {candidate} against",
    }[verdict.finding]
    sentence = (
        f"{lead} {comparison.baseline.name}{_at_cost(comparison)}: its chance of the lower error "
        f"is {percentage(chance.estimate or 0)} ({level(comparison.analysis.confidence)}: "
        f"{percentage(chance.low)} to {percentage(chance.high)})."
    )
    if any(side.successes for side in comparison.outcomes()):
        return sentence
    return f"{sentence} No run was solved, so this says nothing of effort."


def _claim(comparison: Comparison[Sample], size: str) -> str:
    verdict = comparison.verdict
    claim = _CLAIMS[verdict.measure][verdict.finding is Finding.WORSE]
    deed = claim.format(size, _UNITS[comparison.analysis.cost])
    return f"{comparison.candidate.name} {deed} {comparison.baseline.name}{_at_cost(comparison)}"


def _advantage(comparison: Comparison[Sample]) -> Interval:
    """The guarded ratio, turned so that it is above 1."""
    interval = comparison.verdict.guarded
    if comparison.verdict.finding is Finding.BETTER:
        return interval
    return Interval(
        1 / interval.estimate if interval.estimate else None,
        1 / interval.high,
        1 / interval.low if interval.low else inf,
    )
