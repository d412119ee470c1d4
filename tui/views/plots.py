"""The panes that show a plot, beside a list of the experiments or sweeps to plot."""

from collections.abc import Callable
from dataclasses import replace

from rich.text import Text

from gpengine import InputError
from sessions.analysis.confirmation import apparent_best
from sessions.analysis.pooling import find_sweeps
from sessions.analysis.scope import AnalysisScope
from sessions.formats.text_fitting import fitted, wrapped
from sessions.plots import PLOTS
from sessions.plots.model import Plot
from sessions.plots.text.render import as_text
from tui.views.compare import describe_scale
from tui.views.page import Column, Page, Row, ViewState, lines, name_width

MULTI_CURVE_PLOTS = ("success", "fitness", "size", "trade-off")
# These show every experiment on the selected one's problem, and export every problem.
WHOLE_PROBLEM_PLOTS = ("box", "convergence")
MAX_CURVES = 6
HISTORY_PLOTS = ("fitness", "size", "hand-overs")
# Run histories are read a batch for each redraw, so that keys are answered meanwhile.
FIRST_BATCH, LATER_BATCH = 50, 1000
MIN_HEIGHT_FOR_CAPTION = 30
MIN_WIDTH_FOR_LIST = 110
NO_SWEEPS = (
    "\nNo sweeps yet. Press n, and give a setting several values, such as 3|7 or 2..10 by 2."
)


def plot_page(kind: str, state: ViewState) -> Page:
    """A plot of the selected experiment and, in some kinds, its baseline and the kept ones."""
    selected, experiments = state.selected, state.progress.experiments
    plotted = [selected.name]
    if kind in MULTI_CURVE_PLOTS:
        for name in [state.baseline or selected.settings.baseline, *state.options.kept]:
            if name and name in experiments and name not in plotted:
                plotted.append(name)
    elif kind in WHOLE_PROBLEM_PLOTS:
        rivals = (it for it in state.shown.values() if it.goal == selected.goal and len(it.runs))
        plotted = list(dict.fromkeys([*plotted, *(stored.name for stored in rivals)]))
        plotted = plotted[: max(state.options.height - 7, 1) if kind == "box" else MAX_CURVES]
        if kind == "box":  # Only curves need the selected one first, for its band.
            plotted.sort(key=lambda name: experiments[name].position)
    scope = exported = state.scope(plotted)
    if kind in WHOLE_PROBLEM_PLOTS:
        exported = state.scope(
            [name for name, it in state.shown.items() if len(it.runs)] or plotted
        )
    has_read_some = state.session.curves(selected, 0).runs > 0
    one_batch = replace(scope, most_new=LATER_BATCH if has_read_some else FIRST_BATCH)
    rows = {name: name for name in state.shown}
    page = _plot_beside_list(state, rows, selected.name, PLOTS[kind], one_batch)
    is_partial = kind in HISTORY_PLOTS and any(
        state.session.curves(stored, 0).runs < len(stored.runs) for stored in scope.experiments
    )
    return replace(
        page,
        caption=Text("Reading the histories…" if is_partial else ""),
        plot=lambda: PLOTS[kind](exported),
        is_partial=is_partial,
    )


def sweep_page(kind: str, state: ViewState) -> Page:
    """A plot of the selected experiment's parameter sweep, or else of the first sweep."""
    sweeps = find_sweeps(state.shown)
    if not sweeps:
        return Page(Text(NO_SWEEPS))
    sweep = state.selected.settings.sweep or next(iter(sweeps))
    first_members = {name: members[0].name for name, members in sweeps.items()}
    scope = state.scope([member.name for member in sweeps[sweep]])
    page = _plot_beside_list(state, first_members, sweep, PLOTS[kind], scope)
    best = apparent_best(state.progress.experiments, sweep, state.options.analysis)
    leader = f"Best so far: {best.name}. f confirms it on fresh seeds." if best else ""
    return replace(
        page, caption=Text(describe_scale(state.options)), detail=lines(page.detail, leader)
    )


def _plot_beside_list(
    state: ViewState,
    rows: dict[str, str],
    selected: str,
    make_plot: Callable[[AnalysisScope], Plot],
    scope: AnalysisScope,
) -> Page:
    """A page with a list on the left and a plot on the right. A narrow one has only the plot.

    `rows` maps each label in the list to the experiment that it selects.
    """
    options, labels = state.options, list(rows)
    width = name_width(labels, "", options.width // 5)
    try:
        plot, error_text = make_plot(scope), Text()
    except InputError as error:
        plot, error_text = None, Text(f"\n{error}. ↑ and ↓ go to the others.")

    def cells(index: int) -> list[Text]:
        mark = "+" if labels[index] in options.kept else " "
        return [Text(mark + fitted(labels[index], width))]

    def draw(plot_width: int, height: int) -> list[Text]:
        return as_text(plot, plot_width, height) if plot else wrapped(error_text, plot_width)

    kept_note = " (kept)" if selected in options.kept else ""
    return Page(
        caption=Text(),
        columns=[Column("", width + 1)] if options.width >= MIN_WIDTH_FOR_LIST else [],
        rows=len(labels),
        selected_index=labels.index(selected),
        row_at=lambda index: Row((rows[labels[index]],)),
        cells=cells,
        side_plot=draw,
        detail=lines(
            Text.assemble(("↑↓ ", "dim"), (selected, "bold"), kept_note),
            plot.caption if plot and options.height >= MIN_HEIGHT_FOR_CAPTION else "",
        ),
        plot=lambda: make_plot(scope),
    )
