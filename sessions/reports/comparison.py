"""Reports one comparison: its verdict, its ratios and differences, and tests on other measures."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gpengine.records import Array
from gpengine.stats import (
    Interval,
    chance_of_lower,
    effort_difference,
    effort_ratio,
    mean_difference,
    median,
    success_difference,
    success_effort_difference,
)
from gpengine.stats.beta_ratios import beta_efficiency_ratio
from gpengine.stats.means import TestedInterval, paired_mean_difference
from gpengine.stats.measures import Measure
from gpengine.stats.options import Cost
from sessions.analysis.comparison import Comparison, ExperimentComparison
from sessions.experiments.sample import Sample
from sessions.formats.document import Document, Table, analysis_data, interval_data
from sessions.formats.numbers import (
    amount,
    p_value,
    percent,
    precise,
    proportion,
    ratio,
    with_limits,
)
from sessions.reports.errors import errors_table, has_measure
from sessions.reports.summary import experiment_data
from sessions.wording.sentences import COST_NAMES, MEASURE_NAMES, describe_analysis, describe_effort
from sessions.wording.verdicts import describe_verdict, one_sided_claim, verdict_notes

RATIOS = (Measure.SUCCESS_EFFORT, Measure.EFFORT, Measure.EFFICIENCY)

Section = tuple[list[Table], dict[str, Any]]


def comparison_document(comparison: ExperimentComparison) -> Document:
    analysis = comparison.analysis
    sides = {"baseline": comparison.baseline, "candidate": comparison.candidate}
    tables = [ratio_table(comparison)]
    data = {role: experiment_data(side, analysis) for role, side in sides.items()}
    data |= analysis_data(analysis) | verdict_data(comparison)
    for section in (_differences, _per_run_measures, _published_intervals):
        more_tables, more_data = section(comparison)
        tables += more_tables
        data |= more_data
    if all(has_measure(side, "train_r2") for side in sides.values()):
        tables.insert(0, errors_table(list(sides.values()), analysis))
    sentence, claim = describe_verdict(comparison), one_sided_claim(comparison)
    notes = [claim] if claim and claim not in sentence else []
    notes += verdict_notes(comparison)
    for role, side in sides.items():
        notes.append(f"{role.capitalize()} {side.name}: {describe_effort(side.summary(analysis))}.")
    notes.append(
        f"{describe_analysis(analysis)} Only the verdict allows for watching and for other "
        "comparisons. Efficiency and final error are taken at the lesser of the two budgets."
    )
    return Document(lead=(sentence,), tables=tables, notes=notes, data=data, records=[data])


def verdict_data(
    comparison: Comparison[Sample], measures: Iterable[Measure] = Measure
) -> dict[str, Any]:
    """Return a comparison's verdict and its intervals on these measures, ready for JSON."""
    return {
        **{measure.value: interval_data(comparison.interval(measure)) for measure in measures},
        "verdict": comparison.verdict.finding,
        "measure": comparison.verdict.measure,
        "guarded": interval_data(comparison.verdict.guarded),
        "at_cost": max(comparison.verdict.costs, default=None),
        "overspend": comparison.verdict.overspend,
        "paired_splits": comparison.verdict.paired_splits,
        "provisional": comparison.provisional,
        "family_size": comparison.family_size,
        "sentence": describe_verdict(comparison),
        "one_sided": one_sided_claim(comparison),
        "notes": verdict_notes(comparison),
    }


def ratio_table(comparison: ExperimentComparison) -> Table:
    """Return the table of effort and efficiency ratios.

    Where the cost units differ, the chosen one stands beside another.
    """
    costs = [comparison.analysis.cost]
    if comparison.baseline.settings.stages or comparison.candidate.settings.stages:
        costs = [Cost.INDIVIDUALS, Cost.ADJUSTED if costs == [Cost.INDIVIDUALS] else costs[0]]
    rows = [
        [
            MEASURE_NAMES[measure].capitalize(),
            *(with_limits(comparison.interval(measure, cost), ratio) for cost in costs),
        ]
        for measure in RATIOS
    ]
    columns = ["Measure", *(f"In {COST_NAMES[cost]}" for cost in costs)]
    return Table("Ratios: above 1 favours the candidate", columns, rows)


def _differences(comparison: ExperimentComparison) -> Section:
    pair, analysis = comparison.outcomes(), comparison.analysis
    options = analysis.model_dump(include={"z", "confidence", "round_up"})
    effort = effort_difference(*pair, method=analysis.method_for_pairs, **options)
    cost = success_effort_difference(*pair, confidence=analysis.confidence)
    equal = comparison.contrast(Measure.EFFICIENCY).strata or [pair]
    share = success_difference(*equal[0], confidence=analysis.confidence)
    rows = [
        ["Effort saved", with_limits(effort, amount)],
        ["Success effort saved", with_limits(cost, amount)],
        ["Success gained at equal cost, in points", with_limits(share, percent)],
    ]
    table = Table("Differences: above 0 favours the candidate", ["Measure", "Difference"], rows)
    return [table], _as_data(
        effort_difference=effort, success_effort_difference=cost, success_difference=share
    )


class _PerRunMeasure(NamedTuple):
    """A measure of each run of both sides, of which less is better."""

    field: str  # Of an outcome.
    label: str
    values: Sequence[Array]
    chance: TestedInterval
    scale: float = 1  # What the field's values have been multiplied by.
    is_paired: bool = False


def _measured_per_run(comparison: ExperimentComparison) -> Iterator[_PerRunMeasure]:
    sides, confidence = (comparison.baseline, comparison.candidate), comparison.analysis.confidence

    def plain(field: str, label: str) -> Iterator[_PerRunMeasure]:
        if all(side.knows(field) for side in sides):
            values = [side.runs[field] for side in sides]
            yield _PerRunMeasure(
                field, label, values, chance_of_lower(*values, confidence=confidence)
            )

    def error(field: str, label: str, measure: Measure, scale: float) -> Iterator[_PerRunMeasure]:
        contrast = comparison.contrast(measure)
        for pair in contrast.strata:
            chance = contrast.chance_of_lower([pair], confidence)
            values = [getattr(side, measure) for side in pair]
            yield _PerRunMeasure(field, label, values, chance, scale, contrast.paired_splits > 0)

    yield from plain("generation", "Last generation")
    fitness_scale = min(side.error_factor for side in sides)
    yield from error("best_fitness", "Final error", Measure.FINAL_ERROR, fitness_scale)
    yield from error("best_test_error", "Test error", Measure.TEST_ERROR, 1)
    yield from plain("best_size", "Size")


def _per_run_measures(comparison: ExperimentComparison) -> Section:
    confidence = comparison.analysis.confidence
    means, ranks, data, headings = [], [], {}, ["Welch p", "Mann-Whitney p"]
    for field, label, sides, chance, scale, is_paired in _measured_per_run(comparison):
        difference = mean_difference(*sides, confidence=confidence)
        if is_paired:
            difference = paired_mean_difference(*sides, confidence=confidence)
            label, headings = f"{label}, paired", ["Welch or paired p", "Rank or sign p"]
        medians = [median(values, confidence=confidence) for values in sides]
        tests = p_value(difference.p_value), p_value(chance.p_value)
        means.append([label, with_limits(difference, precise), *tests])
        ranks.append(
            [label, *(with_limits(interval, amount) for interval in medians), proportion(chance)]
        )
        data[field] = _as_data(
            mean_difference=difference.scaled(1 / scale),
            chance_of_lower=chance,
            baseline_median=medians[0].scaled(1 / scale),
            candidate_median=medians[1].scaled(1 / scale),
        )
    tables = [
        Table("Means", ["Measure", "Baseline less candidate", *headings], means),
        Table("Medians", ["Measure", "Baseline", "Candidate", "Candidate lower (A12)"], ranks),
    ]
    return tables, data


def _published_intervals(comparison: ExperimentComparison) -> Section:
    pair, analysis = comparison.outcomes(), comparison.analysis
    options = analysis.model_dump(include={"z", "confidence", "round_up"})
    effort = effort_ratio(*pair, method="beta", **options)
    efficiency = beta_efficiency_ratio(*pair, confidence=analysis.confidence)
    rows = [
        ["Effort ratio", with_limits(effort, ratio)],
        ["Efficiency ratio of whole runs", with_limits(efficiency, ratio)],
    ]
    title = "Walker's published intervals, which can be too narrow"
    data = _as_data(published_effort_ratio=effort, published_efficiency_ratio=efficiency)
    return [Table(title, ["Measure", "From Beta draws"], rows)], data


def _as_data(**intervals: Interval) -> dict[str, Any]:
    return {key: interval_data(interval) for key, interval in intervals.items()}
