"""Two tables that can be wider than the screen. Their columns follow the chosen row."""

from rich.text import Text

from sessions.analysis.comparison import compare_pairs
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import limits_alone, point
from sessions.formats.text_fitting import fitted, on_two_lines
from sessions.plots.model import SIGNS_KEY
from sessions.plots.text.render import COLOURS
from sessions.reports.problems import (
    describe_figure,
    goals_in,
    own_figure,
    problems_document,
    variants_by_goal,
)
from sessions.reports.verdicts import all_pairs_document, pair_cell
from sessions.wording.sentences import describe_setup
from tui.views.compare import NEEDS_TWO, orientation
from tui.views.page import Column, Page, Row, ViewState, lines, name_width, stacked

PAIR_WIDTH = 6
FIGURE_WIDTH = 14


def pairs_page(state: ViewState) -> Page:
    choices, experiments, names = state.choices, state.progress.experiments, list(state.shown)
    if len(names) < 2:
        return Page(Text(NEEDS_TWO))
    chosen, digits = names.index(state.selected.name), len(str(len(names))) + 1
    width = name_width(names, "Candidate", choices.width // 3)
    shown = _window(len(names), chosen, (choices.width - digits - width) // (PAIR_WIDTH + 1))

    def cells(index: int) -> list[Text]:
        pairs = [(names[each], names[index]) for each in shown if each != index]
        comparisons = compare_pairs(experiments, pairs, choices.measure, choices.analysis)
        texts = {
            it.baseline.name: Text(pair_cell(it, choices.measure), COLOURS.get(it.finding, ""))
            for it in comparisons
        }
        label = Text.assemble(
            (f"{index + 1:<{digits}}", "dim"), (fitted(names[index], width), "bold")
        )
        return [label, *(texts.get(names[each], Text("· ", "dim")) for each in shown)]

    return Page(
        caption=lines(orientation(choices), "Each column is a baseline, numbered as the rows are"),
        columns=[
            Column("Candidate", digits + width),
            *(Column(f"{each + 1} ", PAIR_WIDTH, right=True) for each in shown),
        ],
        rows=len(names),
        chosen=chosen,
        row=lambda index: Row((names[index],)),
        cells=cells,
        detail=lines(
            Text.assemble((names[chosen], "bold"), f": {describe_setup(state.selected.settings)}"),
            SIGNS_KEY,
            "For intervals, make it the baseline with b, and go to Forest.",
        ),
        document=lambda: all_pairs_document(experiments, names, choices.measure, choices.analysis),
    )


def problems_page(state: ViewState) -> Page:
    choices, grid = state.choices, variants_by_goal(state.shown.values())
    variants, goals = list(grid), goals_in(grid)
    chosen = next(n for n, each in enumerate(variants) if state.selected in grid[each].values())
    width = name_width(variants, "Variant", choices.width // 4)
    fitting = (choices.width - width) // (FIGURE_WIDTH + 1)
    shown = [goals[n] for n in _window(len(goals), goals.index(state.selected.goal), fitting)]
    width = name_width(variants, "Variant", choices.width - len(shown) * (FIGURE_WIDTH + 1))

    def cell(stored: StoredExperiment | None) -> Text:
        if stored is None:
            return stacked("")
        interval, form = own_figure(stored, choices.measure, choices.analysis)
        limits = limits_alone(interval, form) if len(stored.runs) else ""
        return stacked(point(interval, form) + "†" * (not stored.finished), limits)

    hidden = len(goals) - len(shown)
    return Page(
        caption=Text(describe_figure(choices.measure, choices.analysis)),
        columns=[
            Column("Variant", width),
            *(Column(on_two_lines(each, FIGURE_WIDTH), FIGURE_WIDTH, right=True) for each in shown),
        ],
        rows=len(variants),
        chosen=chosen,
        row=lambda index: Row((next(iter(grid[variants[index]].values())).name,)),
        cells=lambda index: [
            Text(on_two_lines(variants[index], width), "bold"),
            *(cell(grid[variants[index]].get(goal)) for goal in shown),
        ],
        row_height=2,
        detail=lines(
            Text(variants[chosen], "bold"),
            f"No room for {hidden} more of the problems: filter with /, or export" * (hidden > 0),
            "† Provisional" * (not all(each.finished for each in state.shown.values())),
        ),
        document=lambda: problems_document(state.shown.values(), choices.measure, choices.analysis),
    )


def _window(count: int, wanted: int, fitting: int) -> range:
    """It moves a screenful at a time, so that most keys change little."""
    fitting = max(fitting, 1)
    start = max(min(wanted // fitting * fitting, count - fitting), 0)
    return range(start, min(start + fitting, count))
