"""The Forest pane: a forest plot of candidates against their baselines, with verdicts."""

from rich.text import Text

from gpengine.stats import median
from gpengine.stats.verdict import Finding
from sessions.analysis.comparison import ExperimentComparison, baseline_pairs, compare_pairs
from sessions.analysis.grid import short_labels
from sessions.formats.numbers import ABSENT, amount, level, proportion, ratio, with_limits
from sessions.formats.text_fitting import fitted
from sessions.plots.comparisons import forest
from sessions.plots.forest_axis import Axis
from sessions.plots.text.render import COLOURS
from sessions.reports.comparison import ratio_table
from sessions.reports.verdicts import verdicts_document
from sessions.wording.sentences import (
    FALLBACK_MEASURE_NAMES,
    describe_effort,
    describe_measure,
    unusual_choices,
)
from sessions.wording.verdicts import describe_verdict, verdict_notes
from tui.views.page import Column, Page, Row, ViewOptions, ViewState, lines, name_width

MIN_ESTIMATE_WIDTH = 17
VERDICT_WIDTH = 13
MIN_PLOT_WIDTH = 21
SWITCH_MEASURE_HINT = "Press m until the plot is of the errors."
NEEDS_TWO = (
    "\nA comparison takes two experiments. Press n to set one up, or / to change the filter."
)


def forest_page(state: ViewState) -> Page:
    """A row for each candidate: its estimate, its confidence interval and its verdict."""
    options, experiments = state.options, state.progress.experiments
    pairs = baseline_pairs(experiments, list(state.shown), state.baseline)
    if not pairs:
        return Page(Text(NEEDS_TWO))
    comparisons = compare_pairs(experiments, pairs, options.measure, options.analysis)
    names = [candidate for _, candidate in pairs]
    selected_index = names.index(options.selected) if options.selected in names else 0

    # Comparisons are slow to compute, so only those that could be on the screen are measured.
    nearby = comparisons[max(selected_index - options.height, 0) : selected_index + options.height]
    estimate_width = max(MIN_ESTIMATE_WIDTH, *(len(_estimate_text(pair)) for pair in nearby))
    room = options.width - estimate_width - VERDICT_WIDTH - 3
    labels = short_labels([comparison.candidate for comparison in comparisons])
    width = name_width(list(labels.values()), "Candidate", min(room - MIN_PLOT_WIDTH, 60))
    axis = Axis(max(room - width, 11))
    if not options.measure.is_error:
        baseline = comparisons[selected_index].baseline
        family = (pair for pair in comparisons if pair.baseline is baseline)
        axis = Axis.around((pair.wanted_interval for pair in family), axis.width)
    baseline_count = len({baseline_name for baseline_name, _ in pairs})
    return Page(
        caption=_caption(comparisons[selected_index], options, baseline_count),
        columns=(
            Column("Candidate", width),
            Column("Ratio" if axis.reach else "Chance", estimate_width, right=True),
            Column(axis.labels(), axis.width),
            Column("Verdict", VERDICT_WIDTH),
        ),
        rows=len(pairs),
        selected_index=selected_index,
        row_at=lambda index: Row(pairs[index]),
        cells=lambda index: _cells(comparisons[index], fitted(labels[names[index]], width), axis),
        detail=_detail(comparisons[selected_index]),
        document=lambda: verdicts_document(comparisons),
        plot=lambda: forest(comparisons),
    )


def describe_scale(options: ViewOptions) -> str:
    """Name the measure and the confidence level, and say which way favours the candidate."""
    measure, analysis = options.measure, options.analysis
    return (
        f"{describe_measure(measure, analysis)}, {level(analysis.confidence)}; above "
        f"{'50%' if measure.is_error else 1} favours the candidate"
        f"{unusual_choices(analysis, of_pairs=True)}"
    )


def _caption(comparison: ExperimentComparison, options: ViewOptions, baseline_count: int) -> Text:
    label = "Baseline " if baseline_count == 1 else "Its baseline "
    effort = f": {describe_effort(comparison.baseline.summary(options.analysis), notes=False)}"
    name = fitted(comparison.baseline.name, max(options.width - len(label + effort), 12))
    return lines(Text.assemble(label, (name, "bold"), effort), describe_scale(options))


def _estimate_text(comparison: ExperimentComparison) -> str:
    """The estimate and its interval as text, or the measure that had to be used instead."""
    verdict, wanted = comparison.verdict, comparison.wanted_measure
    if verdict.finding is Finding.NONE:
        return ABSENT
    if verdict.measure is not wanted:
        return f"by {FALLBACK_MEASURE_NAMES[verdict.measure]}"
    return proportion(verdict.interval) if wanted.is_error else with_limits(verdict.interval, ratio)


def _cells(comparison: ExperimentComparison, label: str, axis: Axis) -> list[Text]:
    interval, colour = comparison.wanted_interval, COLOURS.get(comparison.verdict.finding, "")
    return [
        Text(label, "bold"),
        Text(_estimate_text(comparison)),
        Text(axis.draw(interval), colour),
        Text(_short_verdict(comparison), colour),
    ]


def _short_verdict(comparison: ExperimentComparison) -> str:
    finding = comparison.verdict.finding
    if comparison.verdict.overspend:
        return "unequal cost"
    if not comparison.provisional:
        return finding
    if finding in COLOURS:
        return f"{finding} so far"
    if finding is Finding.EQUIVALENT:
        return "equiv. so far"
    behind = comparison.baseline if comparison.candidate.finished else comparison.candidate
    if behind.failure:
        return "failed"
    return "cancelled" if behind.cancelled else f"{len(behind.runs)}/{behind.settings.runs}"


def _medians(comparison: ExperimentComparison) -> str:
    measure, confidence = comparison.verdict.measure, comparison.analysis.confidence
    [pair] = comparison.contrast(measure).strata
    medians = [median(getattr(side, measure), confidence=confidence) for side in pair]
    baseline, candidate = (with_limits(interval, amount) for interval in medians)
    return f"Median error: {candidate}, against {baseline}."


def _detail(comparison: ExperimentComparison) -> Text:
    ratios = ratio_table(comparison)
    headings = [f"Method: {comparison.analysis.method_for_pairs}", *ratios.columns[1:]]
    table = []
    for label, *cells in [headings, *ratios.rows]:
        table.append(f"{label:<21}" + "".join(f"{cell:>25}" for cell in cells))
    baseline, candidate = comparison.outcomes()
    solved = (
        f"Solved {candidate.successes:,}/{candidate.runs:,}, "
        f"against {baseline.successes:,}/{baseline.runs:,}."
    )
    verdict = comparison.verdict
    if verdict.measure.is_error and verdict.finding is not Finding.NONE:
        hint = "" if verdict.measure is comparison.wanted_measure else SWITCH_MEASURE_HINT
        table = [_medians(comparison), hint]
    return lines(
        Text(describe_verdict(comparison), "bold"),
        " ".join([solved, *verdict_notes(comparison)]),
        f"Candidate: {describe_effort(comparison.candidate.summary(comparison.analysis))}",
        Text(table[0], "" if verdict.measure.is_error else "dim"),
        *table[1:],
    )
