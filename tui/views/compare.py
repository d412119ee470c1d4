"""Candidates against their baselines: a forest plot, and a verdict in words."""

from rich.text import Text

from gpengine.stats import median
from gpengine.stats.verdict import Finding
from sessions.analysis.comparison import ExperimentComparison, baseline_pairs, compare_pairs
from sessions.formats.numbers import ABSENT, amount, level, proportion, ratio, with_limits
from sessions.formats.text_fitting import fitted
from sessions.plots.comparisons import forest
from sessions.plots.forest_axis import Axis
from sessions.plots.text.render import COLOURS
from sessions.reports.comparison import ratio_table
from sessions.reports.verdicts import verdicts_document
from sessions.wording.sentences import STAND_INS, describe_effort, describe_measure, unusual_choices
from sessions.wording.verdicts import describe_verdict, verdict_notes
from tui.views.page import Column, Page, Row, ViewOptions, ViewState, lines, name_width

LEAST_FIGURE_WIDTH = 17
VERDICT_WIDTH = 13
LEAST_PLOT_WIDTH = 21
HINT = "Press m until the plot is of the errors."
NEEDS_TWO = (
    "\nA comparison takes two experiments. Press n to set one up, or / to change the filter."
)


def forest_page(state: ViewState) -> Page:
    choices, experiments = state.choices, state.progress.experiments
    pairs = baseline_pairs(experiments, list(state.shown), state.baseline)
    if not pairs:
        return Page(Text(NEEDS_TWO))
    comparisons = compare_pairs(experiments, pairs, choices.measure, choices.analysis)
    names = [candidate for _, candidate in pairs]
    chosen = names.index(choices.selected) if choices.selected in names else 0

    nearby = comparisons[max(chosen - choices.height, 0) : chosen + choices.height]
    figure_width = max(LEAST_FIGURE_WIDTH, *(len(_figure(each)) for each in nearby))
    room = choices.width - figure_width - VERDICT_WIDTH - 3
    width = name_width(names, "Candidate", min(room - LEAST_PLOT_WIDTH, 60))
    axis = Axis(max(room - width, 11))
    if not choices.measure.is_error:
        family = (each for each in comparisons if each.baseline is comparisons[chosen].baseline)
        axis = Axis.around((each.wanted_interval for each in family), axis.width)
    return Page(
        caption=_caption(comparisons[chosen], choices, len({baseline for baseline, _ in pairs})),
        columns=(
            Column("Candidate", width),
            Column("Ratio" if axis.reach else "Chance", figure_width, right=True),
            Column(axis.labels(), axis.width),
            Column("Verdict", VERDICT_WIDTH),
        ),
        rows=len(pairs),
        chosen=chosen,
        row=lambda index: Row(pairs[index]),
        cells=lambda index: _cells(comparisons[index], width, axis),
        detail=_detail(comparisons[chosen]),
        document=lambda: verdicts_document(comparisons),
        plot=lambda: forest(comparisons),
    )


def orientation(choices: ViewOptions) -> str:
    measure, analysis = choices.measure, choices.analysis
    return (
        f"{describe_measure(measure, analysis)}, {level(analysis.confidence)}; above "
        f"{'50%' if measure.is_error else 1} favours the candidate"
        f"{unusual_choices(analysis, of_pairs=True)}"
    )


def _caption(chosen: ExperimentComparison, choices: ViewOptions, baselines: int) -> Text:
    label = "Baseline " if baselines == 1 else "Its baseline "
    effort = f": {describe_effort(chosen.baseline.summary(choices.analysis), notes=False)}"
    name = fitted(chosen.baseline.name, max(choices.width - len(label + effort), 12))
    return lines(Text.assemble(label, (name, "bold"), effort), orientation(choices))


def _figure(comparison: ExperimentComparison) -> str:
    verdict, wanted = comparison.verdict, comparison.wanted_measure
    if verdict.finding is Finding.NONE:
        return ABSENT
    if verdict.measure is not wanted:
        return f"by {STAND_INS[verdict.measure]}"
    return proportion(verdict.interval) if wanted.is_error else with_limits(verdict.interval, ratio)


def _cells(comparison: ExperimentComparison, width: int, axis: Axis) -> list[Text]:
    interval, colour = comparison.wanted_interval, COLOURS.get(comparison.verdict.finding, "")
    return [
        Text(fitted(comparison.candidate.name, width), "bold"),
        Text(_figure(comparison)),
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
    theirs, ours = (median(getattr(side, measure), confidence=confidence) for side in pair)
    return f"Median error: {with_limits(ours, amount)}, against {with_limits(theirs, amount)}."


def _detail(comparison: ExperimentComparison) -> Text:
    ratios, (theirs, ours) = ratio_table(comparison), comparison.outcomes()
    table = [
        f"{label:<21}" + "".join(f"{cell:>25}" for cell in cells)
        for label, *cells in [
            [f"Method: {comparison.analysis.method_for_pairs}", *ratios.columns[1:]],
            *ratios.rows,
        ]
    ]
    solved = (
        f"Solved {ours.successes:,}/{ours.runs:,}, against {theirs.successes:,}/{theirs.runs:,}."
    )
    verdict = comparison.verdict
    if verdict.measure.is_error and verdict.finding is not Finding.NONE:
        table = [_medians(comparison), "" if verdict.measure is comparison.wanted_measure else HINT]
    return lines(
        Text(describe_verdict(comparison), "bold"),
        " ".join([solved, *verdict_notes(comparison)]),
        f"Candidate: {describe_effort(comparison.candidate.summary(comparison.analysis))}",
        Text(table[0], "" if verdict.measure.is_error else "dim"),
        *table[1:],
    )
