"""Candidates against their baselines: a forest plot, and a verdict in words."""

from rich.text import Text

from gpengine.stats.measures import Measure
from gpengine.stats.verdict import Finding
from sessions.comparison import ExperimentComparison, compare_pairs, declared_pairs, pairs_against
from sessions.exports.comparison import ratio_table
from sessions.figures import level, proportion, ratio, with_limits
from sessions.forest import Axis
from sessions.runner import Progress
from sessions.sentences import COST_NAMES, MEASURE_NAMES, describe_effort, unusual_choices
from sessions.stored import Experiments
from sessions.verdict_text import describe_verdict, verdict_notes
from tui.views.page import Choices, Column, Page, Row, fitted, lines, selection

FIGURE_WIDTH = 21
VERDICT_WIDTH = 13
LEAST_PLOT_WIDTH = 21
COLOURS = {Finding.BETTER: "green3", Finding.WORSE: "indian_red1"}
STAND_INS = {Measure.SUCCESS_EFFORT: "success effort", Measure.FINAL_ERROR: "final error"}


class CompareView:
    def __init__(self) -> None:
        self._known: dict[ExperimentComparison, ExperimentComparison] = {}

    def __call__(self, progress: Progress, choices: Choices) -> Page:
        if len(progress.experiments) < 2:
            return Page(Text("A comparison takes two experiments. Press n to set one up."))
        comparisons = self._comparisons(progress.experiments, choices)
        by_name = {each.candidate.name: each for each in comparisons}
        chosen = by_name[selection(list(by_name), choices)]

        room = choices.width - FIGURE_WIDTH - VERDICT_WIDTH - 3
        longest = max(len("Candidate"), *(Text(name).cell_len for name in by_name))
        name_width = max(min(longest, room - LEAST_PLOT_WIDTH, room // 2), 8)
        axis = Axis(max(room - name_width, 11))
        if not choices.measure.is_error:
            axis = Axis.around((each.wanted_interval for each in comparisons), axis.width)
        return Page(
            caption=_caption(chosen, choices, len({each.baseline.name for each in comparisons})),
            columns=(
                Column("Candidate", name_width),
                Column("Ratio" if axis.reach else "Chance", FIGURE_WIDTH, right=True),
                Column(axis.labels(), axis.width),
                Column("Verdict", VERDICT_WIDTH),
            ),
            rows=tuple(_row(each, name_width, axis) for each in comparisons),
            detail=_detail(chosen),
        )

    def _comparisons(
        self, experiments: Experiments, choices: Choices
    ) -> list[ExperimentComparison]:
        """A pair with no new runs keeps its comparison, and so what has been computed for it."""
        pairs = [] if choices.baseline else declared_pairs(experiments)
        pairs = pairs or pairs_against(experiments, choices.baseline or next(iter(experiments)))
        fresh = compare_pairs(experiments, pairs, choices.measure, choices.analysis)
        self._known = {each: self._known.get(each, each) for each in fresh}
        return list(self._known.values())


def _caption(chosen: ExperimentComparison, choices: Choices, baselines: int) -> Text:
    measure, analysis = choices.measure, choices.analysis
    has_cost = measure in (Measure.EFFORT, Measure.SUCCESS_EFFORT)
    unit = f" in {COST_NAMES[analysis.cost]}" if has_cost else ""
    even = "50%" if measure.is_error else "1"
    return lines(
        Text.assemble(
            "Baseline " if baselines == 1 else "This row's baseline, ",
            (fitted(chosen.baseline.name, max(choices.width - 64, 12)), "bold"),
            f": {describe_effort(chosen.baseline.summary(analysis))}",
        ),
        f"{MEASURE_NAMES[measure].capitalize()}{unit}, {level(analysis.confidence)}; "
        f"above {even} favours the candidate{unusual_choices(analysis)}"
        + ("" if baselines == 1 else f"; {baselines} baselines"),
    )


def _row(comparison: ExperimentComparison, name_width: int, axis: Axis) -> Row:
    interval, colour = comparison.wanted_interval, COLOURS.get(comparison.verdict.finding, "")
    figure = with_limits(interval, ratio) if axis.reach else proportion(interval)
    verdict = comparison.verdict
    if verdict.finding is not Finding.NONE and verdict.measure is not comparison.wanted_measure:
        figure = f"by {STAND_INS[verdict.measure]}"
    cells = (
        Text(fitted(comparison.candidate.name, name_width), "bold"),
        Text(figure),
        Text(axis.draw(interval), colour),
        Text(_short_verdict(comparison), colour),
    )
    return Row((comparison.baseline.name, comparison.candidate.name), cells)


def _short_verdict(comparison: ExperimentComparison) -> str:
    finding = comparison.verdict.finding
    if not comparison.provisional:
        return finding
    if finding in COLOURS:
        return f"{finding} so far"
    if finding is Finding.EQUIVALENT:
        return "equiv. so far"
    behind = comparison.baseline if comparison.candidate.finished else comparison.candidate
    return f"{len(behind.runs)}/{behind.settings.runs}"


def _detail(comparison: ExperimentComparison) -> Text:
    ratios = ratio_table(comparison)
    table = [
        f"{label:<21}" + "".join(f"{cell:>25}" for cell in cells)
        for label, *cells in [["", *ratios.columns[1:]], *ratios.rows]
    ]
    return lines(
        Text(describe_verdict(comparison), "bold"),
        " ".join(verdict_notes(comparison)),
        f"Candidate: {describe_effort(comparison.candidate.summary(comparison.analysis))}",
        Text(table[0], "dim"),
        *table[1:],
    )
