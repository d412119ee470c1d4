"""The All pairs and Problems panes: grids whose columns scroll with the selected row."""

from rich.text import Text

from sessions.analysis.comparison import compare_pairs
from sessions.analysis.grid import goals_in, variants_by_goal
from sessions.experiments.descriptions import describe_setup
from sessions.experiments.stored import StoredExperiment
from sessions.formats.numbers import limits_alone, point
from sessions.formats.text_fitting import fitted, on_two_lines
from sessions.plots.model import SIGNS_KEY
from sessions.plots.text.render import COLOURS
from sessions.reports.problems import describe_figure, own_figure, problems_document
from sessions.reports.verdicts import all_pairs_document, pair_cell
from tui.views.compare import NEEDS_TWO, describe_scale
from tui.views.page import Column, Page, Row, ViewState, lines, name_width, stacked

PAIR_WIDTH = 6
FIGURE_WIDTH = 14


def pairs_page(state: ViewState) -> Page:
    """A matrix that compares each experiment, as a row, with each other as its baseline."""
    options, experiments, names = state.options, state.progress.experiments, list(state.shown)
    if len(names) < 2:
        return Page(Text(NEEDS_TWO))
    selected_index = names.index(state.selected.name)
    digits = len(str(len(names))) + 1
    width = name_width(names, "Candidate", options.width // 3)
    fitting = (options.width - digits - width) // (PAIR_WIDTH + 1)
    visible = visible_columns(len(names), selected_index, fitting)

    def cells(index: int) -> list[Text]:
        pairs = [(names[column], names[index]) for column in visible if column != index]
        comparisons = compare_pairs(experiments, pairs, options.measure, options.analysis)
        by_baseline = {}
        for comparison in comparisons:
            text = pair_cell(comparison, options.measure)
            by_baseline[comparison.baseline.name] = Text(text, COLOURS.get(comparison.finding, ""))
        label = Text.assemble(
            (f"{index + 1:<{digits}}", "dim"), (fitted(names[index], width), "bold")
        )
        return [label, *(by_baseline.get(names[column], Text("· ", "dim")) for column in visible)]

    return Page(
        caption=lines(
            describe_scale(options), "Each column is a baseline, numbered as the rows are"
        ),
        columns=[
            Column("Candidate", digits + width),
            *(Column(f"{column + 1} ", PAIR_WIDTH, right=True) for column in visible),
        ],
        rows=len(names),
        selected_index=selected_index,
        row_at=lambda index: Row((names[index],)),
        cells=cells,
        detail=lines(
            Text.assemble(
                (names[selected_index], "bold"), f": {describe_setup(state.selected.settings)}"
            ),
            SIGNS_KEY,
            "For intervals, make it the baseline with b, and go to Forest.",
        ),
        document=lambda: all_pairs_document(experiments, names, options.measure, options.analysis),
    )


def problems_page(state: ViewState) -> Page:
    """A table of each variant's result on each problem."""
    options, grid = state.options, variants_by_goal(state.shown.values())
    variants, goals = list(grid), goals_in(grid)
    selected_index = next(
        index for index, row in enumerate(grid.values()) if state.selected in row.values()
    )
    width = name_width(variants, "Variant", options.width // 4)
    fitting = (options.width - width) // (FIGURE_WIDTH + 1)
    window = visible_columns(len(goals), goals.index(state.selected.goal), fitting)
    visible = [goals[index] for index in window]
    width = name_width(variants, "Variant", options.width - len(visible) * (FIGURE_WIDTH + 1))

    def cell(stored: StoredExperiment | None) -> Text:
        if stored is None:
            return stacked("")
        interval, number_format = own_figure(stored, options.measure, options.analysis)
        limits = limits_alone(interval, number_format) if len(stored.runs) else ""
        mark = "" if stored.finished else "†"
        return stacked(point(interval, number_format) + mark, limits)

    notes = []
    if hidden := len(goals) - len(visible):
        notes.append(f"No room for {hidden} more of the problems: filter with /, or export")
    if not all(stored.finished for stored in state.shown.values()):
        notes.append("† Provisional")
    return Page(
        caption=Text(describe_figure(options.measure, options.analysis)),
        columns=[
            Column("Variant", width),
            *(
                Column(on_two_lines(goal, FIGURE_WIDTH), FIGURE_WIDTH, right=True)
                for goal in visible
            ),
        ],
        rows=len(variants),
        selected_index=selected_index,
        row_at=lambda index: Row((next(iter(grid[variants[index]].values())).name,)),
        cells=lambda index: [
            Text(on_two_lines(variants[index], width), "bold"),
            *(cell(grid[variants[index]].get(goal)) for goal in visible),
        ],
        row_height=2,
        detail=lines(Text(variants[selected_index], "bold"), *notes),
        document=lambda: problems_document(state.shown.values(), options.measure, options.analysis),
    )


def visible_columns(count: int, wanted: int, fitting: int) -> range:
    """The indices of the visible columns: up to `fitting` of `count`, including `wanted`.

    The window moves a screenful at a time, so that most keys change little.
    """
    fitting = max(fitting, 1)
    start = max(min(wanted // fitting * fitting, count - fitting), 0)
    return range(start, min(start + fitting, count))
